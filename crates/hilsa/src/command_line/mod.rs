//! DXC's command line. One table of flags drives the parser, `--help` and the reference page.
//!
//! ```
//! use hilsa::{CommandLine, Disk, Target};
//!
//! let command = CommandLine::parse(&["/T", "ps_6_0", "-spirv", "-DFOG=1", "sky.hlsl"], &Disk::default())?;
//! assert_eq!(command.options.target, Target::Spirv);
//! # Ok::<(), hilsa::command_line::UsageError>(())
//! ```

mod database;
mod draft;
mod execute;
mod flag;
mod flags;
mod help;
mod permutation;
mod products;
mod report;
mod words;

use std::fmt;
use std::path::{Path, PathBuf};

use hilsa_syntax::FileSystem;

pub use self::database::compilation_database;
use self::draft::Draft;
pub use self::execute::ReadBinary;
use self::flag::Argument;
pub use self::help::{help, reference};
pub use self::permutation::Permutations;
pub use self::report::diagnostic_json;
pub(crate) use self::words::join;
pub use self::words::split;
use crate::Options;
use crate::reflect::{HostLanguage, HostOptions};

/// A compile, and what to do with its products.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CommandLine {
    /// What is asked for.
    pub action: Action,
    /// The compile. Its input is empty if the command line names none.
    pub options: Options,
    /// What that input is.
    pub input_kind: InputKind,
    /// What is to be done to the container.
    pub container: ContainerEdits,
    /// Each product that is to be written, with its file. `-` is the standard output.
    pub outputs: Vec<(Product, PathBuf)>,
    /// `-MD` without `-MF`, which leaves the name of the dependency file to us.
    pub implies_dependency_file: bool,
    /// `-MJ`, which is written once for a whole batch.
    pub compilation_database: Option<PathBuf>,
    /// `-Vn`.
    pub header_variable: Option<String>,
    /// `--host-prefix` and `--host-constants`.
    pub host: HostOptions,
    /// `-encoding wide`.
    pub wide_text: bool,
    /// How to report on the compile.
    pub reporting: Reporting,
    /// `-j`.
    pub jobs: Option<usize>,
    /// `--cache` and `--cache-size`.
    pub caching: Caching,
    /// `--watch`.
    pub watches: bool,
}

/// The flags about keeping work between runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caching {
    /// `--cache`.
    pub folder: Option<PathBuf>,
    /// `--cache-size`.
    pub max_bytes: u64,
}

impl Default for Caching {
    fn default() -> Self {
        Self { folder: None, max_bytes: 1024 << 20 }
    }
}

/// What a command line asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// What the input of a command line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// HLSL.
    Source,
    /// `-dumpbin`.
    Binary,
    /// `-link`: the names of libraries, with `;` between them.
    Libraries,
}

/// The flags that act on a finished container.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContainerEdits {
    /// `-setrootsignature`.
    pub root_signature: Option<PathBuf>,
    /// `-verifyrootsignature`.
    pub root_signature_to_verify: Option<PathBuf>,
    /// `-setprivate`.
    pub private_data: Option<PathBuf>,
    /// `-Qstrip_priv`.
    pub strip_private: bool,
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
    /// `-getprivate`.
    PrivateData,
    /// The line that `-verifyrootsignature` prints.
    Verification,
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
#[non_exhaustive]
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

/// Each option's name and value, as DXC's debug information lists them. An input has an empty name.
///
/// ```
/// let words = ["/DX=1", "-E", "main", "-Wno-conversion", "a.hlsl"].map(String::from);
/// let expected = [("D", "X=1"), ("E", "main"), ("Wno-conversion", ""), ("", "a.hlsl")];
/// assert_eq!(hilsa::command_line::pairs(&words), expected.map(|(name, value)| (name.into(), value.into())));
/// ```
pub fn pairs(words: &[String]) -> Vec<(String, String)> {
    let pair = |argument| match argument {
        Argument::Known(flag, values) => flag.pair(&values),
        Argument::Unknown(word) => (word.trim_start_matches('-').into(), String::new()),
        Argument::Input(word) => (String::new(), word.into()),
    };
    flag::arguments(words, &crate::Memory::default()).map(pair).collect()
}

impl CommandLine {
    /// Reads the arguments after the program's name. `files` supplies `@file`, and tells `/Images/a.hlsl` from `/I`.
    pub fn parse(arguments: &[impl AsRef<str>], files: &dyn FileSystem) -> Result<Self, UsageError> {
        let words = words::expand_response_files(arguments, files).map_err(UsageError)?;
        let mut draft = Draft::new();
        draft.read(&words, files).and_then(|()| draft.finish()).map_err(UsageError)
    }

    /// Every file that is to be written and whose name is known beforehand.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let products = self.outputs.iter().filter(|output| !self.names_directory(output.0)).map(|output| &output.1);
        products.chain(&self.reporting.file).map(PathBuf::as_path).filter(|path| path.as_os_str() != "-")
    }

    /// Where a product is to be written, if anywhere.
    pub fn output(&self, product: Product) -> Option<&Path> {
        self.outputs.iter().find(|output| output.0 == product).map(|output| output.1.as_path())
    }
}
