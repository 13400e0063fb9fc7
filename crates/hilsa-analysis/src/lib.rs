//! Answers an editor's questions about HLSL, and knows nothing of the protocol that asks them.
//!
//! A [`Workspace`] holds the open files and the command lines of the shaders. It answers from the compiler's own front
//! end, run over a whole shader with an observer, and runs that again after each edit. A position is a canonical path
//! and an offset in bytes.

#![expect(clippy::mutable_key_type, reason = "a place is ordered by its path and offset, not by what its file caches")]

mod commands;
mod completion;
mod declaration;
mod diagnostics;
mod files;
mod hover;
mod layout;
mod names;
mod navigation;
mod outline;
mod project;
mod rename;
mod signature_help;
mod text;
mod unit;
mod workspace;

pub use completion::{Completion, Completions};
pub use declaration::Description;
pub use diagnostics::Diagnostic;
pub use files::canonical;
pub use hilsa::{Severity, SourceFile};
pub use hover::Hover;
pub use layout::Hint;
pub use names::Kind;
pub use outline::{Highlight, Symbol};
pub use project::Settings;
pub use rename::Rename;
pub use signature_help::{Signature, SignatureHelp};
pub use text::Place;
pub use workspace::{BuildJob, FinishedBuild, Workspace};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// The answer was no longer wanted.
    Cancelled,
    /// With the reason, for the user.
    Refused(String),
}

pub type Result<T> = std::result::Result<T, Error>;
