//! Where in the source an instruction comes from, and through which calls.

use hilsa_core::{Code, Diagnostic, Id, Span};

use crate::Pool;
use crate::debug::StateId;

/// How many of the calls that lead to an error are shown.
const MAX_SHOWN_CALLS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub span: Span,
    /// `None` in the function's own body.
    pub scope: Option<ScopeId>,
    /// What holds the source's variables here. It means something only in the function that has the instruction.
    pub state: Option<StateId>,
}

pub type ScopeId = Id<Scope>;

/// One inlined copy of a function's body. All instructions of the copy share it, and through `call` the scopes around.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// Where the callee is declared.
    pub callee: Span,
    pub call: Location,
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        Self { span, scope: None, state: None }
    }
}

impl Pool {
    /// The inlined calls around a location, from the innermost.
    pub fn inlined_calls(&self, location: Location) -> impl Iterator<Item = Scope> {
        let scope_of = |location: Location| location.scope.map(|id| self.scopes[id]);
        std::iter::successors(scope_of(location), move |inner| scope_of(inner.call))
    }

    /// An error about an instruction, with the calls that lead to it.
    #[cold]
    pub fn error_at(&self, code: Code, location: Location, message: impl Into<String>) -> Diagnostic {
        // The wrapper of an entry point calls it from its own declaration.
        let calls = self.inlined_calls(location).filter(|scope| ![scope.callee, Span::NONE].contains(&scope.call.span));
        calls.take(MAX_SHOWN_CALLS).fold(Diagnostic::error(code, location.span, message), |error, scope| {
            error.related(scope.call.span, "in a function called here")
        })
    }
}
