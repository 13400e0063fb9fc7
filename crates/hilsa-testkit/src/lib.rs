//! Runs hilsa's shader tests. A test is one `.hlsl` file, whose folder says what is asked of it.
//!
//! The compiler is run as a process, as users run it, and outside tools judge what it writes. docs/testing.md
//! describes the comments that a test may hold.

mod binaries;
mod diagnostics;
mod directives;
mod execution;
mod expectations;
mod linking;
mod referee;
mod snapshot;
pub mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::directives::Directives;
pub use crate::directives::Target;
pub use crate::execution::{Build, Execution, NotRun};
pub use crate::referee::{Method, Stage, Verdict, take_watch_counts};
pub use crate::snapshot::expect_file;

/// Why a test failed, in words for the person who ran it.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Builds are validated, then run on a Vulkan device, and must give the values in the comments.
    Execute,
    /// Builds are validated, and their disassembly must hold the text in the comments.
    Compile,
    /// The errors and warnings must be exactly those marked in the comments.
    Diagnostics,
    /// All that the compiler prints must equal the `.txt` file beside the test.
    Snapshot,
}

const FOLDERS: [(&str, Kind); 4] = [
    ("execute", Kind::Execute),
    ("compile", Kind::Compile),
    ("diagnostics", Kind::Diagnostics),
    ("snapshots", Kind::Snapshot),
];

#[derive(Clone, Debug)]
pub struct Test {
    pub kind: Kind,
    pub path: PathBuf,
}

impl Test {
    /// Every test in the four folders of `root`, in order of path.
    pub fn find_all(root: &Path) -> Result<Vec<Self>> {
        let mut tests = Vec::new();
        for (folder, kind) in FOLDERS {
            find_shaders(&root.join(folder), &mut |path| tests.push(Self { kind, path }))?;
        }
        tests.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(tests)
    }

    /// Runs the test with `compiler`, a program that takes DXC's command line.
    pub fn run(&self, compiler: &Path) -> Result {
        self.with_case(Compiler::Program(compiler), |case, source| match self.kind {
            Kind::Execute => Execution::of_file(&self.path)?.run(case.compiler),
            Kind::Compile => case.compile(),
            Kind::Diagnostics => case.diagnose(source),
            Kind::Snapshot => case.snapshot(),
        })
    }

    /// Each DXIL build of the test that the compiler takes, with DXC's disassembly.
    pub fn containers(&self, compiler: Compiler, arguments: &str) -> Result<Vec<(Vec<u8>, String)>> {
        self.with_case(compiler, |case, _| case.containers(arguments))
    }

    fn with_case<T>(&self, compiler: Compiler, work: impl FnOnce(&Case, &str) -> Result<T>) -> Result<T> {
        let source = String::from_utf8_lossy(&fs::read(&self.path)?).into_owned();
        let scratch = tempfile::tempdir()?;
        let case =
            Case { compiler, path: &self.path, directives: Directives::parse(&source)?, scratch: scratch.path() };
        work(&case, &source)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Compiler<'a> {
    /// One that takes DXC's command line.
    Program(&'a Path),
    /// The library that the referee loads.
    Dxc,
    /// For the DXIL builds of execution tests: each of the compilers makes a library, and the program links them.
    Linking { compilers: &'a [Compiler<'a>], linker: &'a Path },
}

impl Compiler<'_> {
    fn command(self) -> Command {
        match self {
            Self::Program(path) | Self::Linking { linker: path, .. } => Command::new(path),
            Self::Dxc => {
                let mut referee = tools::referee();
                referee.arg("dxc");
                referee
            }
        }
    }
}

/// A test while it runs.
struct Case<'a> {
    compiler: Compiler<'a>,
    path: &'a Path,
    directives: Directives<'a>,
    scratch: &'a Path,
}

fn find_shaders(folder: &Path, found: &mut impl FnMut(PathBuf)) -> Result {
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            find_shaders(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "hlsl") {
            found(path);
        }
    }
    Ok(())
}
