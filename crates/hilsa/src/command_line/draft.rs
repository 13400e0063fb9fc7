//! Reads arguments into a command line, and settles the flags whose meaning depends on others.

use std::path::PathBuf;

use hilsa_core::{LanguageVersion, ShaderModel, Target};
use hilsa_syntax::FileSystem;

use super::flag::{Argument, arguments};
use super::{Action, CommandLine, InputKind, Product, Reporting};
use crate::{Goal, Options, Profile};

const DIRECT3D_ONLY: [(Product, &str); 4] = [
    (Product::Direct3dReflection, "-Fre"),
    (Product::RootSignature, "-Frs"),
    (Product::Hash, "-Fsh"),
    (Product::DebugDatabase, "-Fd"),
];

/// A command line while it is read.
pub struct Draft {
    pub command: CommandLine,
    pub inputs: Vec<String>,
    pub profile: Option<Profile>,
    pub version: Option<LanguageVersion>,
    /// `-P` was given after this many inputs.
    pub preprocess_at: Option<usize>,
    /// `-MD`, which writes beside the input unless `-MF` names a file.
    pub dependencies_beside_input: bool,
    /// `-extractrootsignature`.
    pub extracts_root_signature: bool,
    /// `-Qunused-arguments`.
    pub allow_unknown: bool,
}

impl Draft {
    pub fn new() -> Self {
        let command = CommandLine {
            action: Action::Compile,
            options: Options::new("", Profile::Library(ShaderModel::LATEST), Target::Dxil),
            input_kind: InputKind::Source,
            container: Default::default(),
            outputs: Vec::new(),
            implies_dependency_file: false,
            compilation_database: None,
            header_variable: None,
            host: Default::default(),
            wide_text: false,
            reporting: Reporting::default(),
            jobs: None,
            caching: Default::default(),
            watches: false,
        };
        let inputs = Vec::new();
        Self {
            command,
            inputs,
            profile: None,
            version: None,
            preprocess_at: None,
            dependencies_beside_input: false,
            extracts_root_signature: false,
            allow_unknown: false,
        }
    }

    pub fn options(&mut self) -> &mut Options {
        &mut self.command.options
    }

    /// Asks for a product. A later flag for the same one wins.
    pub fn write(&mut self, product: Product, path: impl Into<PathBuf>) {
        self.take(product);
        self.command.outputs.push((product, path.into()));
    }

    /// Withdraws a product, and returns where it was to go.
    fn take(&mut self, product: Product) -> Option<PathBuf> {
        let position = self.command.outputs.iter().position(|output| output.0 == product)?;
        Some(self.command.outputs.remove(position).1)
    }

    pub fn write_by_default(&mut self, product: Product, path: impl Into<PathBuf>) {
        if self.command.output(product).is_none() {
            self.write(product, path);
        }
    }

    pub fn read(&mut self, words: &[String], files: &dyn FileSystem) -> Result<(), String> {
        let mut unknown = None;
        for argument in arguments(words, files) {
            match argument {
                Argument::Known(flag, values) => flag.apply(self, &values)?,
                Argument::Unknown(word) => unknown = unknown.or(Some(word)),
                Argument::Input(word) => self.inputs.push(word.into()),
            }
        }
        match unknown {
            Some(word) if !self.allow_unknown => Err(format!("unknown option `{word}`; `--help` lists them all")),
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<CommandLine, String> {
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
        self.settle_binaries()?;
        // Without an input, as beside `--batch`, the names that are made from it are empty too.
        let has_input = !self.command.options.input.as_os_str().is_empty();
        if has_input && self.command.files().any(|path| path.as_os_str().is_empty()) {
            return Err("the name of an output is empty".into());
        }
        match self.profile {
            Some(profile) => self.options().profile = profile,
            None if self.command.input_kind == InputKind::Binary => {}
            None if matches!(self.command.options.goal, Goal::Binary | Goal::LlvmIr) && has_input => {
                return Err("no target profile; name one with `-T`, such as `-T cs_6_0`".into());
            }
            None => {}
        }
        Ok(self.command)
    }

    /// Decides how far the compile must go, and fills in the outputs that have a default place.
    fn choose_goal(&mut self) -> Result<(), String> {
        let input = self.options().input.clone();
        if self.dependencies_beside_input && self.command.output(Product::Dependencies).is_none() {
            self.write(Product::Dependencies, input.with_extension("d"));
            self.command.implies_dependency_file = true;
        }
        if self.preprocess_at.is_some() {
            self.write_by_default(Product::Text, input.with_extension("i"));
            self.command.outputs.retain(|output| output.0.needs() == Goal::Preprocessed);
            self.options().goal = Goal::Preprocessed;
            return Ok(());
        }
        self.take(Product::Text);
        if self.options().goal == Goal::LlvmIr {
            let path = self.take(Product::Object).unwrap_or("-".into());
            self.write(Product::Text, path);
            if self.needs(Goal::Binary) {
                return Err("`-emit-llvm` makes no binary, so of the `-F` outputs it takes only `-Fo`".into());
            }
        } else if !self.needs(Goal::Binary) {
            match (self.needs(Goal::Interface), self.command.output(Product::Dependencies)) {
                (true, _) => self.options().goal = Goal::Interface,
                (false, Some(_)) => self.options().goal = Goal::Preprocessed,
                (false, None) => self.write(Product::Listing, "-"),
            }
        }
        self.options().reflect = self.needs(Goal::Interface);
        self.options().listing = self.command.output(Product::Listing).is_some();
        match DIRECT3D_ONLY.iter().find(|row| self.command.output(row.0).is_some()) {
            Some((_, flag)) if self.command.options.target == Target::Spirv => {
                Err(format!("`{flag}` cannot go with `-spirv`"))
            }
            _ => Ok(()),
        }
    }

    /// Settles the flags that read or edit compiled shaders.
    fn settle_binaries(&mut self) -> Result<(), String> {
        if self.extracts_root_signature {
            let path = self.take(Product::Object).ok_or("`-extractrootsignature` needs `-Fo`")?;
            self.command.outputs.push((Product::RootSignature, path));
        }
        if self.command.input_kind != InputKind::Source {
            if self.command.output(Product::Text).is_some() {
                return Err("`-P` and `-emit-llvm` need source, not a compiled shader".into());
            }
            self.options().goal = Goal::Binary;
        } else if self.command.options.target == Target::Spirv && self.command.binary_inputs().next().is_some() {
            return Err("`-setrootsignature` and `-setprivate` cannot go with `-spirv`".into());
        }
        Ok(())
    }

    fn needs(&self, goal: Goal) -> bool {
        self.command.outputs.iter().any(|output| output.0.needs() == goal)
    }
}

impl Product {
    /// How far a compile must go to make it.
    fn needs(self) -> Goal {
        match self {
            Self::Text | Self::Dependencies | Self::Includes => Goal::Preprocessed,
            Self::HostHeader(_) | Self::Reflection | Self::Layouts => Goal::Interface,
            _ => Goal::Binary,
        }
    }
}
