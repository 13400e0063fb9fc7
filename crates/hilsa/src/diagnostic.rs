//! Diagnostics as the caller sees them, with places in files instead of spans.

use std::fmt;
use std::sync::Arc;

use hilsa_core::{Code, Severity, Span};
use hilsa_syntax::SourceMap;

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
    original: hilsa_core::Diagnostic,
    sources: Arc<SourceMap>,
}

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
            original,
            sources: Arc::clone(sources),
        }
    }

    /// The lines to show, with ANSI colours if asked. The first is `file:line:column: error: message`.
    pub fn render(&self, colour: bool) -> String {
        hilsa_syntax::render(&self.original, &self.sources, colour)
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
