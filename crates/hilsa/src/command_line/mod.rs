//! DXC's command line. One table of flags drives the parser, `--help` and the reference page.
//!
//! ```
//! use hilsa::{CommandLine, Disk, Target};
//!
//! let command = CommandLine::parse(&["/T", "ps_6_0", "-spirv", "-DFOG=1", "sky.hlsl"], &Disk::default())?;
//! assert_eq!(command.options.target, Target::Spirv);
//! # Ok::<(), hilsa::command_line::UsageError>(())
//! ```

mod flag;
mod flags;
mod help;
mod products;
mod report;
mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use hilsa_core::{LanguageVersion, ShaderModel, Target};
use hilsa_syntax::FileSystem;

use self::flag::Flag;
pub use self::help::{help, reference};
pub use self::words::split;
use crate::reflect::HostLanguage;
use crate::{Goal, Options, Profile};

/// A compile, and what to do with its products.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommandLine {
    /// What is asked for.
    pub action: Action,
    /// The compile. Its input is empty if the command line names none.
    pub options: Options,
    /// Each product that is to be written, with its file. `-` is the standard output.
    pub outputs: Vec<(Product, PathBuf)>,
    /// `-Vn`.
    pub header_variable: Option<String>,
    /// How to report on the compile.
    pub reporting: Reporting,
    /// `-j`.
    pub jobs: Option<usize>,
}

/// What a command line asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// One compile.
    Compile,
    /// `--batch`: the compiles that a file lists.
    Batch(PathBuf),
    /// `--help`.
    Help,
    /// `--version`.
    Version,
}

/// Something that can be written to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Product {
    /// `-Fo`.
    Object,
    /// `-Fh`.
    Header,
    /// `-Fc`.
    Listing,
    /// `-Fre`.
    Direct3dReflection,
    /// `-Frs`.
    RootSignature,
    /// `-Fsh`.
    Hash,
    /// `-Fd`. Its path may be a directory, in which the database names its own file.
    DebugDatabase,
    /// `-P`.
    Text,
    /// `--host-header`.
    HostHeader(HostLanguage),
    /// `--reflect`.
    Reflection,
    /// `--layout`.
    Layouts,
    /// `-M`, `-MD` and `-MF`.
    Dependencies,
    /// `-H`.
    Includes,
}

/// The flags about diagnostics and timings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reporting {
    /// `-fdiagnostics-format`.
    pub format: DiagnosticFormat,
    /// `-fdiagnostics-color`; `None` leaves it to the terminal.
    pub colour: Option<bool>,
    /// `-ferror-limit`.
    pub error_limit: Option<usize>,
    /// `-Fe`.
    pub file: Option<PathBuf>,
    /// `--time-report`.
    pub timings: bool,
}

/// How a diagnostic is printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticFormat {
    /// `file:line:column: error: message`, with an excerpt.
    #[default]
    Clang,
    /// `file(line,column): error: message`.
    Msvc,
    /// `file +line:column: error: message`.
    Vi,
    /// One JSON object on each line.
    Json,
}

/// What is wrong with a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsageError(String);

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

impl CommandLine {
    /// Reads the arguments after the program's name. `files` supplies `@file`, and tells `/Images/a.hlsl` from `/I`.
    pub fn parse(arguments: &[impl AsRef<str>], files: &dyn FileSystem) -> Result<Self, UsageError> {
        let words = words::expand_response_files(arguments, files).map_err(UsageError)?;
        let mut draft = Draft::new();
        draft.read(&words, files).and_then(|()| draft.finish()).map_err(UsageError)
    }

    /// Where a product is to be written, if anywhere.
    pub fn output(&self, product: Product) -> Option<&Path> {
        self.outputs.iter().find(|output| output.0 == product).map(|output| output.1.as_path())
    }
}

/// A command line while it is read, with the flags whose meaning depends on others.
struct Draft {
    command: CommandLine,
    inputs: Vec<String>,
    profile: Option<Profile>,
    version: Option<LanguageVersion>,
    /// `-P` was given after this many inputs.
    preprocess_at: Option<usize>,
    /// `-MD`, which writes beside the input unless `-MF` names a file.
    dependencies_beside_input: bool,
    /// `-Qunused-arguments`.
    allow_unknown: bool,
}

impl Draft {
    fn new() -> Self {
        let command = CommandLine {
            action: Action::Compile,
            options: Options::new("", Profile::Library(ShaderModel::LATEST), Target::Dxil),
            outputs: Vec::new(),
            header_variable: None,
            reporting: Reporting::default(),
            jobs: None,
        };
        let inputs = Vec::new();
        Self {
            command,
            inputs,
            profile: None,
            version: None,
            preprocess_at: None,
            dependencies_beside_input: false,
            allow_unknown: false,
        }
    }

    fn options(&mut self) -> &mut Options {
        &mut self.command.options
    }

    /// Asks for a product. A later flag for the same one wins.
    fn write(&mut self, product: Product, path: impl Into<PathBuf>) {
        self.command.outputs.retain(|output| output.0 != product);
        self.command.outputs.push((product, path.into()));
    }

    fn write_by_default(&mut self, product: Product, path: impl Into<PathBuf>) {
        if self.command.output(product).is_none() {
            self.write(product, path);
        }
    }

    fn read(&mut self, words: &[String], files: &dyn FileSystem) -> Result<(), String> {
        let mut unknown = None;
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            // Build scripts pass an empty argument for a flag that is switched off.
            let trimmed = word.trim();
            if trimmed.is_empty() {
                continue;
            }
            let is_file = |joined: &str| {
                word.starts_with('/') && joined.contains(['/', '.']) && files.read(Path::new(word)).is_ok()
            };
            match Flag::find(trimmed) {
                Some((flag, joined)) if !is_file(joined) => flag.apply(self, joined, &mut words)?,
                None if trimmed.starts_with('-') => unknown = unknown.or(Some(trimmed)),
                _ => self.inputs.push(word.into()),
            }
        }
        match unknown {
            Some(word) if !self.allow_unknown => Err(format!("unknown option `{word}`; `--help` lists them all")),
            _ => Ok(()),
        }
    }

    fn finish(mut self) -> Result<CommandLine, String> {
        if matches!(self.command.action, Action::Help | Action::Version) {
            return Ok(self.command);
        }
        // Before `-Fi` existed, `-P` took the name of its output.
        if let Some(index) = self.preprocess_at.filter(|&index| self.inputs.len() == 2 && index < 2) {
            let path = self.inputs.remove(index);
            self.write(Product::Text, path);
        }
        if let [first, second, ..] = &self.inputs[..] {
            return Err(format!("`{first}` and `{second}` are both inputs; `--batch` compiles several files"));
        }
        self.options().input = self.inputs.pop().unwrap_or_default().into();
        let language = &mut self.command.options.language;
        language.version =
            self.version.unwrap_or(if language.writable_uniforms { LanguageVersion::V2016 } else { language.version });
        self.choose_goal()?;
        match self.profile {
            Some(profile) => self.options().profile = profile,
            None if matches!(self.command.options.goal, Goal::Binary | Goal::LlvmIr)
                && !self.command.options.input.as_os_str().is_empty() =>
            {
                return Err("no target profile; name one with `-T`, such as `-T cs_6_0`".into());
            }
            None => {}
        }
        Ok(self.command)
    }

    /// Decides how far the compile must go, and fills in the outputs that have a default place.
    fn choose_goal(&mut self) -> Result<(), String> {
        let input = self.options().input.clone();
        if self.dependencies_beside_input {
            self.write_by_default(Product::Dependencies, input.with_extension("d"));
        }
        let is_about_files =
            |output: &(Product, PathBuf)| matches!(output.0, Product::Dependencies | Product::Includes);
        if self.preprocess_at.is_some() {
            self.write_by_default(Product::Text, input.with_extension("i"));
            self.command.outputs.retain(|output| output.0 == Product::Text || is_about_files(output));
            self.options().goal = Goal::Preprocessed;
            return Ok(());
        }
        self.command.outputs.retain(|output| output.0 != Product::Text);
        let is_reflected = |output: &(Product, PathBuf)| {
            matches!(output.0, Product::HostHeader(_) | Product::Reflection | Product::Layouts)
        };
        self.options().reflect = self.command.outputs.iter().any(is_reflected);
        if self.options().goal == Goal::LlvmIr {
            if !self.command.outputs.iter().all(|it| it.0 == Product::Object || is_about_files(it) || is_reflected(it))
            {
                return Err("`-emit-llvm` makes no binary, so of the `-F` outputs it takes only `-Fo`".into());
            }
            let path = self.command.output(Product::Object).map_or("-".into(), Path::to_owned);
            self.command.outputs.retain(|output| output.0 != Product::Object);
            self.write(Product::Text, path);
        }
        if self.command.outputs.iter().all(|output| is_about_files(output) || is_reflected(output)) {
            match self.command.output(Product::Dependencies) {
                _ if self.command.options.reflect => self.options().goal = Goal::Interface,
                Some(_) => self.options().goal = Goal::Preprocessed,
                None => self.write(Product::Listing, "-"),
            }
        }
        self.options().listing = self.command.output(Product::Listing).is_some();
        let direct3d_only = [
            (Product::Direct3dReflection, "-Fre"),
            (Product::RootSignature, "-Frs"),
            (Product::Hash, "-Fsh"),
            (Product::DebugDatabase, "-Fd"),
        ];
        match direct3d_only.iter().find(|row| self.command.output(row.0).is_some()) {
            Some((_, flag)) if self.command.options.target == Target::Spirv => {
                Err(format!("`{flag}` cannot go with `-spirv`"))
            }
            _ => Ok(()),
        }
    }
}
