//! Diagnostics as text, in the format that the command line chose.

use serde_json::{Value, json};

use super::{DiagnosticFormat, Reporting};
use crate::{Diagnostic, Location, Severity};

impl Reporting {
    /// The text to show for these diagnostics. Colour is used on a `terminal`, unless the command line has decided.
    pub fn format(&self, diagnostics: &[Diagnostic], terminal: bool) -> String {
        let colour = self.colour.unwrap_or(terminal);
        let format = |diagnostic: &Diagnostic| match self.format {
            DiagnosticFormat::Clang => diagnostic.render(colour),
            DiagnosticFormat::Msvc => brief(diagnostic, |at| format!("{}({},{})", at.file, at.line, at.column)),
            DiagnosticFormat::Vi => brief(diagnostic, |at| format!("{} +{}:{}", at.file, at.line, at.column)),
            DiagnosticFormat::Json => format!("{}\n", diagnostic_json(diagnostic)),
        };
        self.shown(diagnostics).iter().map(format).collect()
    }

    /// Those that `-ferror-limit` lets through.
    pub fn shown<'a>(&self, diagnostics: &'a [Diagnostic]) -> &'a [Diagnostic] {
        let errors = diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.severity == Severity::Error);
        let first_hidden = self.error_limit.and_then(|limit| errors.map(|(index, _)| index).nth(limit));
        &diagnostics[..first_hidden.unwrap_or(diagnostics.len())]
    }
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    }
}

/// One line for the diagnostic and one for each note, with no excerpt.
fn brief(diagnostic: &Diagnostic, place: fn(&Location) -> String) -> String {
    let line = |location: &Option<Location>, severity: &str, message: &str| {
        format!("{}: {severity}: {message}\n", location.as_ref().map_or_else(|| "hilsa".into(), place))
    };
    let name = diagnostic.warning.map(|name| format!(" [-W{name}]")).unwrap_or_default();
    let mut text = line(&diagnostic.location, severity(diagnostic), &(diagnostic.message.clone() + &name));
    text.extend(diagnostic.notes.iter().map(|note| line(&note.location, "note", &note.message)));
    text.extend(diagnostic.help.iter().map(|help| line(&diagnostic.location, "note", help)));
    text
}

/// One line of `-fdiagnostics-format=json`.
#[doc(hidden)]
pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let place = |location: &Option<Location>| {
        location.as_ref().map(|at| json!({ "file": at.file, "line": at.line, "column": at.column }))
    };
    let notes =
        diagnostic.notes.iter().map(|note| json!({ "message": note.message, "location": place(&note.location) }));
    json!({
        "severity": severity(diagnostic),
        "code": diagnostic.code,
        "warning": diagnostic.warning,
        "message": diagnostic.message,
        "location": place(&diagnostic.location),
        "end": place(&diagnostic.end),
        "notes": notes.collect::<Value>(),
        "help": diagnostic.help,
    })
}
