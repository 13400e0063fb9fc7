//! Reporting mistakes, once each.

use hilsa_core::{Code, Diagnostic, Span, Warning};
use hilsa_syntax::Symbol;

use super::Checker;
use crate::TypeId;

/// A file with more errors than this is broken in a way that spelling does not explain.
const MAX_SUGGESTIONS: usize = 20;
/// How many of the instantiations that lead to a diagnostic are shown, at each end of their chain.
const MAX_SHOWN_INSTANTIATIONS: usize = 3;

/// The mistake has been reported, unless the context is tentative.
#[derive(Clone, Copy, Debug)]
pub struct Failed;

pub type Checked<T> = Result<T, Failed>;

/// Reports an error with a formatted message and returns from the function.
macro_rules! fail {
    ($checker:expr, $code:expr, $span:expr, $($message:tt)+) => {
        return Err(match $checker.is_silent() {
            true => $crate::check::Failed,
            false => {
                let error = hilsa_core::Diagnostic::error($code, $span, format!($($message)+));
                $checker.report(error)
            }
        })
    };
}
pub(super) use fail;

impl Checker<'_> {
    #[cold]
    pub(super) fn report(&mut self, mut diagnostic: Diagnostic) -> Failed {
        if let Some(reason) = self.reason.as_mut().filter(|_| self.context.tentative) {
            if diagnostic.kind.warning().is_none() {
                *reason = diagnostic.message;
            }
        } else if !(self.context.tentative
            || self.halted
            || self.context.lacks_arguments && diagnostic.kind.warning().is_some())
        {
            let chain = &self.templates.active;
            for (depth, &span) in chain.iter().rev().enumerate() {
                if depth < MAX_SHOWN_INSTANTIATIONS || chain.len() - depth <= MAX_SHOWN_INSTANTIATIONS {
                    diagnostic = diagnostic.related(span, "in a template instantiated here");
                }
            }
            self.diagnostics.report(diagnostic);
        }
        Failed
    }

    /// Whether a mistake found now needs no message.
    pub(super) fn is_silent(&self) -> bool {
        self.context.tentative && self.reason.is_none()
    }

    /// The last mistake that `action` passes over in silence, which is why it failed.
    pub(super) fn reason_for<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> (T, Option<String>) {
        let outer = self.reason.replace(String::new());
        let result = action(self);
        (result, std::mem::replace(&mut self.reason, outer).filter(|reason| !reason.is_empty()))
    }

    #[cold]
    pub(super) fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(code, span, message))
    }

    #[cold]
    pub(super) fn warn(&mut self, warning: &'static Warning, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(warning, span, message));
    }

    /// Reports that a limit has been passed, and ends all checking.
    pub(super) fn halt(&mut self, code: Code, span: Span, message: String) -> Failed {
        self.context.tentative = false;
        self.error(code, span, message);
        self.halted = true;
        Failed
    }

    /// Ends a failure, so that checking goes on with the next statement or declaration.
    pub(super) fn recover<T>(&mut self, result: Checked<T>) -> Option<T> {
        assert!(
            result.is_ok()
                || self.context.tentative
                || self.context.lacks_arguments
                || self.diagnostics.error_count() > 0,
            "unreported failure"
        );
        result.ok()
    }

    #[cold]
    pub(super) fn show(&self, ty: TypeId) -> String {
        format!("`{}`", self.program.types.display(ty))
    }

    #[inline]
    pub(super) fn text(&self, symbol: Symbol) -> &str {
        &self.ast[symbol]
    }

    pub(super) fn wants_suggestions(&self) -> bool {
        !self.context.tentative && self.diagnostics.error_count() < MAX_SUGGESTIONS
    }
}
