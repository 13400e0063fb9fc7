//! Diagnostics as values, and the policy that decides how severe a warning is.

use std::collections::BTreeMap;

use crate::{Code, LanguageVersion};

/// A range of bytes in the source map, which lays all files of a compile end to end from offset 1, and then all macro
/// expansions. The two ends may lie in different ones.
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
        Self { start: self.start, end: if last == Self::NONE { self.end } else { last.end } }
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
#[non_exhaustive]
pub enum WarningClass {
    /// DXC gives it too, so `-WX` makes it an error.
    SharedWithDxc,
    /// Only hilsa gives it, so `-WX` leaves it alone and a build that passes with DXC keeps passing.
    Own,
    /// Like `Own`, but an error under `-HV 202x`.
    Strict,
    /// Like `OptIn`, but an error under `-HV 202x`.
    QuietBefore202x,
    /// Silent unless asked for with `-WNAME`.
    OptIn,
    /// An error unless lowered with `-Wno-error=NAME` or `-Wno-NAME`.
    ErrorByDefault,
    /// The same, but only a warning under `-HV 202x`.
    ErrorBefore202x,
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

/// Declares a crate's warnings, a row each (`CONSTANT: "name", Class, "doc";`), and `WARNINGS`, which lists them.
#[macro_export]
macro_rules! warnings {
    ($($constant:ident: $name:literal, $class:ident, $doc:literal;)*) => {
        $(pub(crate) const $constant: &$crate::Warning =
            &$crate::Warning { name: $name, class: $crate::WarningClass::$class, doc: $doc };)*

        /// Every warning of this crate.
        pub const WARNINGS: &[&$crate::Warning] = &[$($constant),*];
    };
}

/// What a diagnostic is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    Error(Code),
    /// Its severity is the policy's to decide.
    Warning(&'static Warning),
}

impl DiagnosticKind {
    /// The stable name that tools match on.
    pub fn code(self) -> &'static str {
        match self {
            Self::Error(code) => code.name(),
            Self::Warning(warning) => warning.name,
        }
    }

    pub fn warning(self) -> Option<&'static Warning> {
        match self {
            Self::Error(_) => None,
            Self::Warning(warning) => Some(warning),
        }
    }
}

/// A message for the shader's author: one lower-case phrase, at the place of the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub kind: DiagnosticKind,
    pub span: Span,
    pub message: String,
    /// Other places that explain this one.
    pub related: Vec<(Span, String)>,
    /// A way out.
    pub help: Option<String>,
    /// A misspelt word within the span and what it should be, which an editor can put right.
    pub correction: Option<Box<[String; 2]>>,
}

impl Diagnostic {
    #[cold]
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, DiagnosticKind::Error(code), span, message.into())
    }

    #[cold]
    pub fn warning(warning: &'static Warning, span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, DiagnosticKind::Warning(warning), span, message.into())
    }

    fn new(severity: Severity, kind: DiagnosticKind, span: Span, message: String) -> Self {
        Self { severity, kind, span, message, related: vec![], help: None, correction: None }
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
#[non_exhaustive]
pub struct WarningPolicy {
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
    fn severity(&self, warning: &Warning, version: LanguageVersion) -> Option<Severity> {
        let choice = |list: &[(String, bool)]| list.iter().rfind(|(name, _)| name == warning.name).map(|&(_, on)| on);
        let promoted = choice(&self.promoted);
        let is_quiet = warning.class == WarningClass::OptIn
            || warning.class == WarningClass::QuietBefore202x && version < LanguageVersion::V202x;
        if !choice(&self.enabled).unwrap_or(!is_quiet || promoted == Some(true)) {
            return None;
        }
        let is_error = promoted.unwrap_or(match warning.class {
            WarningClass::SharedWithDxc => self.dxc_warnings_are_errors && !self.silence_all,
            WarningClass::Strict | WarningClass::QuietBefore202x => version >= LanguageVersion::V202x,
            WarningClass::ErrorByDefault => true,
            WarningClass::ErrorBefore202x => version < LanguageVersion::V202x,
            WarningClass::Own | WarningClass::OptIn => false,
        });
        if is_error { Some(Severity::Error) } else { (!self.silence_all).then_some(Severity::Warning) }
    }
}

/// What the `#pragma`s before some place in the source say about warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PragmaState(Option<u32>);

/// One `#pragma` on top of an earlier state. Without a severity the warning is not shown.
#[derive(Clone, Debug)]
struct PragmaChoice {
    earlier: PragmaState,
    name: String,
    severity: Option<Severity>,
}

/// What all `#pragma`s so far say about warnings, and where.
#[derive(Clone, Debug, Default)]
pub struct Pragmas {
    choices: Vec<PragmaChoice>,
    /// The state from each offset in the source map up to the next.
    regions: BTreeMap<u32, PragmaState>,
}

impl Pragmas {
    pub fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    /// The same choices, with only the regions whose start passes `test`.
    #[must_use]
    pub fn within(&self, test: impl Fn(u32) -> bool) -> Self {
        let regions = self.regions.iter().filter(|region| test(*region.0)).map(|(&start, &state)| (start, state));
        Self { choices: self.choices.clone(), regions: regions.collect() }
    }
}

/// Collects the diagnostics of one compile.
#[derive(Debug, Default)]
pub struct Diagnostics {
    policy: WarningPolicy,
    version: LanguageVersion,
    list: Vec<Diagnostic>,
    errors: usize,
    /// How many warnings were not shown in a compile that has pragmas, and so might be shown at another place.
    hidden: usize,
    pragmas: Pragmas,
}

impl Diagnostics {
    /// Errors past this many are counted but not kept.
    pub const MAX_ERRORS: usize = 100;

    pub fn new(policy: WarningPolicy, version: LanguageVersion) -> Self {
        Self { policy, version, ..Self::default() }
    }

    /// Records a diagnostic. A warning gets its severity from the policy, and may be dropped.
    #[cold]
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        if let Some(warning) = diagnostic.kind.warning() {
            let Some(severity) = self.severity_at(warning, diagnostic.span) else {
                self.hidden += usize::from(self.has_pragmas());
                return;
            };
            diagnostic.severity = severity;
        }
        let was_full = self.is_full();
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        if !self.is_full() {
            self.list.push(diagnostic);
        } else if !was_full {
            let message = format!("too many errors; only the first {} are shown", Self::MAX_ERRORS);
            self.list.push(Diagnostic::error(Code::TooManyErrors, Span::NONE, message));
        }
    }

    /// Whether nothing more will be kept, so that a phase may as well stop.
    pub fn is_full(&self) -> bool {
        self.errors > Self::MAX_ERRORS
    }

    /// The state after a `#pragma` that gives the warning `name` a severity, or hides it.
    pub fn choose(&mut self, earlier: PragmaState, name: &str, severity: Option<Severity>) -> PragmaState {
        self.pragmas.choices.push(PragmaChoice { earlier, name: name.to_owned(), severity });
        PragmaState(Some(self.pragmas.choices.len() as u32 - 1))
    }

    /// Puts `state` in force from an offset in the source map.
    pub fn apply_from(&mut self, offset: u32, state: PragmaState) {
        self.pragmas.regions.insert(offset, state);
    }

    fn severity_at(&self, warning: &Warning, span: Span) -> Option<Severity> {
        let choice = |state: PragmaState| state.0.map(|index| &self.pragmas.choices[index as usize]);
        let latest = self.pragmas.regions.range(..=span.start).next_back().and_then(|(_, &state)| choice(state));
        let mut choices = std::iter::successors(latest, |later| choice(later.earlier));
        match choices.find(|choice| choice.name == warning.name).map(|choice| choice.severity) {
            Some(Some(Severity::Warning)) if self.policy.silence_all => None,
            Some(severity) => severity,
            None => self.policy.severity(warning, self.version),
        }
    }

    /// Records an error built with [`Diagnostic::error`].
    #[cold]
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Reported {
        debug_assert_eq!(diagnostic.severity, Severity::Error);
        self.report(diagnostic);
        Reported(())
    }

    #[cold]
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> Reported {
        self.fail(Diagnostic::error(code, span, message))
    }

    #[cold]
    pub fn warn(&mut self, warning: &'static Warning, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::warning(warning, span, message));
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Whether a `#pragma` has said something of a warning.
    pub fn has_pragmas(&self) -> bool {
        !self.pragmas.is_empty()
    }

    pub fn pragmas(&self) -> &Pragmas {
        &self.pragmas
    }

    /// Takes over those of another compile, whose first choices were the ones so far.
    pub fn adopt_pragmas(&mut self, later: &Pragmas) {
        self.pragmas.choices.clone_from(&later.choices);
        self.pragmas.regions.extend(&later.regions);
    }

    /// Counts warnings that another compile has hidden in work that this one takes over.
    pub fn adopt_hidden(&mut self, count: usize) {
        self.hidden += count;
    }

    pub fn shown(&self) -> &[Diagnostic] {
        &self.list
    }

    /// How many diagnostics are shown, or would be if they stood under other pragmas.
    pub fn count(&self) -> usize {
        self.list.len() + self.hidden
    }

    /// Withdraws all that has been reported, among which must be no error.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.list)
    }

    pub fn restore_warnings(&mut self, warnings: Vec<Diagnostic>) {
        self.list.extend(warnings);
    }

    /// Fails if any error has been reported so far.
    pub fn check(&self) -> Result<(), Reported> {
        if self.errors == 0 { Ok(()) } else { Err(Reported(())) }
    }

    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}
