//! Why libraries cannot be linked.

use hilsa_core::{Code, Diagnostic, Span};

pub(super) type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub(super) enum Fault {
    /// No compiler writes this.
    Damaged,
    /// Names a construct that the IR has no form for.
    Unsupported(String),
    /// A whole message.
    Error(Code, String),
}

impl Fault {
    pub fn unsupported(construct: impl Into<String>) -> Self {
        Self::Unsupported(construct.into())
    }

    /// Says which library or function is to blame, unless that has been said.
    pub fn within(self, place: impl FnOnce() -> String) -> Self {
        match self {
            Self::Damaged => Self::Error(Code::InvalidLibrary, format!("{} is damaged", place())),
            Self::Unsupported(construct) => {
                Self::Error(Code::Unsupported, format!("{} has {construct}, which cannot be linked", place()))
            }
            error @ Self::Error(..) => error,
        }
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Self::Error(code, message) => Diagnostic::error(code, Span::NONE, message),
            vague => vague.within(|| "a library".into()).into_diagnostic(),
        }
    }
}

/// Checks something that holds in every well-formed library.
pub(super) fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::Damaged) }
}
