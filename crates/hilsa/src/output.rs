//! What comes of a compile.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use hilsa_core::Code;

use crate::reflect::Reflection;
use crate::{Database, Diagnostic, Hash};

/// All that a compile produced, whether or not it succeeded.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Output {
    /// The shader, or why there is none.
    pub result: Result<Artifacts, Failure>,
    /// Errors and warnings, in the order found.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read, the input first. A build must run again when one of them changes.
    pub dependencies: Vec<String>,
    /// How long each phase took.
    pub timings: Vec<(&'static str, Duration)>,
    /// The IR before and after optimisation, if [`Options::dump_ir`](crate::Options::dump_ir) asks for it.
    pub ir: String,
    /// Whether the result may change when a token moves.
    pub(crate) depends_on_places: bool,
}

/// The products of a successful compile. Those that the options do not call for are empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Artifacts {
    /// A SPIR-V module in little-endian bytes, or a signed DXIL container.
    pub binary: Vec<u8>,
    /// The text that a [`Goal`](crate::Goal) other than the binary asks for.
    pub text: String,
    /// Signatures, buffers, bindings and code, for people to read.
    pub listing: Option<String>,
    /// What the host must know of the shader, in the same form for both targets.
    pub reflection: Option<Reflection>,
    /// DXIL only: the parts that Direct3D's reflection reads.
    pub direct3d_reflection: Option<Vec<u8>>,
    /// DXIL only: a container of the root signature, if the shader has one.
    pub root_signature: Option<Vec<u8>>,
    /// DXIL only: the hash by which debuggers know the shader.
    pub hash: Option<Hash>,
    /// DXIL only: the debug information as a program database (PDB).
    pub debug_database: Option<Database>,
    /// DXIL only: what `-setprivate` has stored in the container.
    pub private_data: Option<Vec<u8>>,
    /// In place of the reflection, the text that each output of a command line makes of it.
    pub(crate) printed: Vec<Option<String>>,
}

/// Whose fault a failed compile is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    /// The source or the options have errors.
    Input,
    /// The compiler has a bug.
    Internal,
}

/// A failed compile as a standard error. It prints as its diagnostics do.
#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub failure: Failure,
    /// Errors and warnings, in the order found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Output {
    /// For callers that want no warnings from a compile that succeeds.
    pub fn into_result(self) -> Result<Artifacts, Error> {
        self.result.map_err(|failure| Error { failure, diagnostics: self.diagnostics })
    }

    pub(crate) fn new(result: Result<Artifacts, Failure>, diagnostics: Vec<Diagnostic>) -> Self {
        let (dependencies, timings, ir) = Default::default();
        Self { result, diagnostics, dependencies, timings, ir, depends_on_places: false }
    }

    pub(crate) fn failed(failure: Failure, diagnostics: Vec<Diagnostic>) -> Self {
        Self::new(Err(failure), diagnostics)
    }

    pub(crate) fn internal_error(input: &Path, cause: &str) -> Self {
        let message = format!("internal compiler error while compiling `{}`: {cause}", input.display());
        let diagnostic = hilsa_core::Diagnostic::error(Code::Internal, hilsa_core::Span::NONE, message)
            .help("this is a bug in hilsa; please report it with the command line and the output of `-P`");
        Self::failed(Failure::Internal, vec![Diagnostic::new(diagnostic, &Default::default())])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| diagnostic.fmt(f))
    }
}

/// The same as `Display`, since this is what `unwrap` and a `main` that returns the error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
