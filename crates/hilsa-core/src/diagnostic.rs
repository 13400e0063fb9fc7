//! Diagnostics as values, and the policy that decides how severe a warning is.

/// A range of bytes in the source map, which lays all files of a compile end to end from offset 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// No place in the source: the command line, or code that the compiler made up.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// Which switches change the severity of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningClass {
    /// DXC gives it too, so `-WX` makes it an error.
    SharedWithDxc,
    /// Only hilsa gives it, so `-WX` leaves it alone and a build that passes with DXC keeps passing.
    Own,
    /// Like `Own`, but an error under `-HV 202x`.
    Strict,
    /// Silent unless asked for with `-WNAME`.
    OptIn,
    /// An error unless lowered with `-Wno-error=NAME` or `-Wno-NAME`.
    ErrorByDefault,
}

/// A named warning. Each crate lists its own in a `WARNINGS` table; several may share a name.
#[derive(Debug, PartialEq, Eq)]
pub struct Warning {
    /// The `NAME` of `-Wno-NAME`.
    pub name: &'static str,
    pub class: WarningClass,
    /// One sentence for the list of warnings.
    pub doc: &'static str,
}

/// A message for the shader's author: one lower-case phrase, at the place of the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub warning: Option<&'static Warning>,
    pub span: Span,
    pub message: String,
    /// Other places that explain this one.
    pub related: Vec<(Span, String)>,
    /// A way out.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, warning: None, span, message: message.into(), related: vec![], help: None }
    }

    pub fn warning(warning: &'static Warning, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, warning: Some(warning), ..Self::error(span, message) }
    }

    pub fn note(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(span, message) }
    }

    #[must_use]
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    #[must_use]
    pub fn help(mut self, message: impl Into<String>) -> Self {
        self.help = Some(message.into());
        self
    }
}

/// Proof that an error has been reported, so that the caller only has to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported(());

/// What the command line says about warnings. Names are those of [`Warning::name`].
#[derive(Clone, Debug, Default)]
pub struct WarningPolicy {
    /// `-HV 202x`.
    pub strict: bool,
    /// `-no-warnings`.
    pub silence_all: bool,
    /// `-WX`.
    pub dxc_warnings_are_errors: bool,
    /// `-WNAME` and `-Wno-NAME`; the last one wins.
    pub enabled: Vec<(String, bool)>,
    /// `-Werror=NAME` and `-Wno-error=NAME`; the last one wins.
    pub promoted: Vec<(String, bool)>,
}

impl WarningPolicy {
    /// How severe `warning` is, or `None` if it is not shown.
    pub fn severity(&self, warning: &Warning) -> Option<Severity> {
        let choice = |list: &[(String, bool)]| list.iter().rfind(|(name, _)| name == warning.name).map(|&(_, on)| on);
        let promoted = choice(&self.promoted);
        if !choice(&self.enabled).unwrap_or(warning.class != WarningClass::OptIn || promoted == Some(true)) {
            return None;
        }
        let is_error = promoted.unwrap_or(match warning.class {
            WarningClass::SharedWithDxc => self.dxc_warnings_are_errors && !self.silence_all,
            WarningClass::Strict => self.strict,
            WarningClass::ErrorByDefault => true,
            WarningClass::Own | WarningClass::OptIn => false,
        });
        if is_error { Some(Severity::Error) } else { (!self.silence_all).then_some(Severity::Warning) }
    }
}

/// Collects the diagnostics of one compile.
#[derive(Debug, Default)]
pub struct Diagnostics {
    policy: WarningPolicy,
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn new(policy: WarningPolicy) -> Self {
        Self { policy, list: Vec::new(), errors: 0 }
    }

    /// Records a diagnostic. A warning gets its severity from the policy, and may be dropped.
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if let Some(warning) = diagnostic.warning {
            let Some(severity) = self.policy.severity(warning) else { return };
            diagnostic.severity = severity;
        }
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        self.list.push(diagnostic);
    }

    /// Records an error built with [`Diagnostic::error`].
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Reported {
        debug_assert_eq!(diagnostic.severity, Severity::Error);
        self.report(diagnostic);
        Reported(())
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.fail(Diagnostic::error(span, message))
    }

    pub fn warn(&mut self, warning: &'static Warning, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(warning, span, message));
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Fails if any error has been reported so far.
    pub fn check(&self) -> Result<(), Reported> {
        if self.errors == 0 { Ok(()) } else { Err(Reported(())) }
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}
