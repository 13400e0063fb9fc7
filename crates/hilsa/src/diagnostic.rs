//! Diagnostics as the caller sees them, with places in files instead of spans.

use std::fmt;
use std::sync::Arc;

use hilsa_core::{Code, Severity, Span};
use hilsa_syntax::{SourceFile, SourceMap};
use serde::{Deserialize, Serialize};

/// An error, a warning or a note. It prints as the command line shows it, with an excerpt of the source.
#[derive(Clone)]
pub struct Diagnostic {
    /// After `-WX` and its kin have had their say.
    pub severity: Severity,
    /// What kind of mistake it is, for tools to match on: a warning's name, or one of [`errors`](crate::errors).
    pub code: &'static str,
    /// The `NAME` of `-Wno-NAME`, for a warning and for an error that was promoted from one.
    pub warning: Option<&'static str>,
    /// One phrase.
    pub message: String,
    /// `None` for a fault of the options.
    pub location: Option<Location>,
    /// Just past the text that starts at [`location`](Self::location).
    pub end: Option<Location>,
    /// Other places that explain this one.
    pub notes: Vec<Note>,
    /// A way out.
    pub help: Option<String>,
    lines: Lines,
}

/// What a diagnostic is printed from.
#[derive(Clone)]
enum Lines {
    Source(hilsa_core::Diagnostic, Arc<SourceMap>),
    Text { plain: String, coloured: String },
}

/// A diagnostic as a cache keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredDiagnostic {
    warning: Option<String>,
    message: String,
    places: [StoredLocation; 2],
    notes: Vec<(String, StoredLocation)>,
    help: Option<String>,
    plain: String,
    coloured: String,
}

type StoredLocation = Option<(String, u32, u32)>;

/// A place in a file, after `#line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The path by which the file was found.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in bytes.
    pub column: u32,
}

/// A further place that a [`Diagnostic`] points to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What is there.
    pub message: String,
    /// Where it is.
    pub location: Option<Location>,
}

impl Diagnostic {
    /// An error about no place in the source, such as a bad argument or a file that cannot be written.
    pub fn error(message: impl Into<String>) -> Self {
        Self::without_location(Code::Host, message)
    }

    pub(crate) fn without_location(code: Code, message: impl Into<String>) -> Self {
        Self::new(hilsa_core::Diagnostic::error(code, Span::NONE, message), &Arc::default())
    }

    pub(crate) fn new(original: hilsa_core::Diagnostic, sources: &Arc<SourceMap>) -> Self {
        let original = sources.resolve(original);
        let locate =
            |span| sources.locate(span).map(|at| Location { file: at.file.into(), line: at.line, column: at.column });
        let note = |(span, message): &(Span, String)| Note { message: message.clone(), location: locate(*span) };
        Self {
            severity: original.severity,
            code: original.kind.code(),
            warning: original.kind.warning().map(|warning| warning.name),
            message: original.message.clone(),
            location: locate(original.span),
            end: locate(Span { start: original.span.end, ..original.span }),
            notes: original.related.iter().map(note).collect(),
            help: original.help.clone(),
            lines: Lines::Source(original, Arc::clone(sources)),
        }
    }

    /// The lines to show, with ANSI colours if asked. The first is `file:line:column: error: message`.
    pub fn render(&self, colour: bool) -> String {
        match &self.lines {
            Lines::Source(original, sources) => hilsa_syntax::render(original, sources, colour),
            Lines::Text { plain, coloured } => if colour { coloured } else { plain }.clone(),
        }
    }

    /// A note at the same place, which says that so many `compiles` have had this diagnostic.
    pub fn count_note(&self, compiles: usize) -> Self {
        let kind = if self.severity == Severity::Error { "error" } else { "warning" };
        let message = format!("{compiles} compiles had this {kind}: {}", self.message);
        let place = self.location.as_ref().map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
        let plain = format!("{}note: {message}", place.unwrap_or_default()).replace(char::is_control, " ") + "\n";
        let lines = Lines::Text { coloured: plain.clone(), plain };
        Self { severity: Severity::Note, warning: None, message, notes: Vec::new(), help: None, lines, ..self.clone() }
    }

    /// The files in which it has a place.
    pub(crate) fn quoted_files(&self) -> Vec<&SourceFile> {
        let Lines::Source(original, sources) = &self.lines else { return Vec::new() };
        let spans = original.related.iter().map(|related| related.0).chain([original.span]);
        spans.flat_map(|span| [span.start, span.end]).filter_map(|at| Some(&**sources.file_at(at)?.0)).collect()
    }
}

impl StoredDiagnostic {
    pub fn new(diagnostic: &Diagnostic) -> Self {
        let place = |location: &Option<Location>| location.clone().map(|at| (at.file, at.line, at.column));
        Self {
            warning: diagnostic.warning.filter(|_| diagnostic.severity == Severity::Warning).map(String::from),
            message: diagnostic.message.clone(),
            places: [&diagnostic.location, &diagnostic.end].map(place),
            notes: diagnostic.notes.iter().map(|note| (note.message.clone(), place(&note.location))).collect(),
            help: diagnostic.help.clone(),
            plain: diagnostic.render(false),
            coloured: diagnostic.render(true),
        }
    }

    /// `None` for anything but a warning.
    pub fn restore(&self) -> Option<Diagnostic> {
        let name = crate::warnings().find(|warning| Some(warning.name) == self.warning.as_deref())?.name;
        let place =
            |stored: &StoredLocation| stored.clone().map(|(file, line, column)| Location { file, line, column });
        let note = |(message, location): &(String, _)| Note { message: message.clone(), location: place(location) };
        let [location, end] = self.places.each_ref().map(place);
        Some(Diagnostic {
            severity: Severity::Warning,
            code: name,
            warning: Some(name),
            message: self.message.clone(),
            location,
            end,
            notes: self.notes.iter().map(note).collect(),
            help: self.help.clone(),
            lines: Lines::Text { plain: self.plain.clone(), coloured: self.coloured.clone() },
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("severity", &self.severity)
            .field("code", &self.code)
            .field("message", &self.message)
            .field("location", &self.location)
            .finish_non_exhaustive()
    }
}
