//! Diagnostics as text for people, with a first line that editors and build tools can match.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use hilsa_core::{Diagnostic, Location, Severity, Span};

use crate::SourceMap;

/// How many bytes of a line are looked at on either side of the place that it is shown for.
const MAX_EXCERPT_BYTES: usize = 256;

/// `file:line:column: error: message`, the source line, and then notes and help. It ends with a line break.
pub fn render(diagnostic: &Diagnostic, sources: &SourceMap, colour: bool) -> String {
    let mut report = Report { text: String::new(), sources, colour };
    let message = match diagnostic.kind.warning() {
        Some(warning) => format!("{} [-W{}]", diagnostic.message, warning.name),
        None => diagnostic.message.clone(),
    };
    report.entry(diagnostic.severity, diagnostic.span, &message);
    for (span, note) in &diagnostic.related {
        report.entry(Severity::Note, *span, note);
    }
    if let Some(help) = &diagnostic.help {
        report.line(None, "help", AnsiColor::BrightCyan, help);
    }
    report.text
}

struct Report<'a> {
    text: String,
    sources: &'a SourceMap,
    colour: bool,
}

impl Report<'_> {
    fn entry(&mut self, severity: Severity, span: Span, message: &str) {
        let (level, label, colour) = match severity {
            Severity::Error => (Level::ERROR, "error", AnsiColor::BrightRed),
            Severity::Warning => (Level::WARNING, "warning", AnsiColor::Yellow),
            Severity::Note => (Level::NOTE, "note", AnsiColor::BrightGreen),
        };
        let location = self.sources.locate(span);
        self.line(location, label, colour, message);
        if let Some(excerpt) = location.and_then(|location| self.excerpt(level, span, location.line)) {
            self.text += &excerpt;
            self.text.push('\n');
        }
    }

    fn line(&mut self, location: Option<Location>, label: &str, colour: AnsiColor, message: &str) {
        let style = |style: Style| if self.colour { style } else { Style::new() };
        let (bold, coloured) = (style(Style::new().bold()), style(colour.on_default().bold()));
        let place = location.map(|Location { file, line, column }| format!("{file}:{line}:{column}: "));
        let (place, message) = (printable(&place.unwrap_or_default()), printable(message));
        let _ = writeln!(self.text, "{bold}{place}{bold:#}{coloured}{label}:{coloured:#} {bold}{message}{bold:#}");
    }

    fn excerpt(&self, level: Level, span: Span, line: u32) -> Option<String> {
        let excerpt =
            self.sources.excerpt(span, MAX_EXCERPT_BYTES).filter(|excerpt| !excerpt.text.trim().is_empty())?;
        let within = |offset: u32| {
            let offset = (offset.saturating_sub(excerpt.start) as usize).min(excerpt.text.len());
            (0..=offset).rfind(|&at| excerpt.text.is_char_boundary(at)).unwrap_or(0)
        };
        let mark = AnnotationKind::Primary.span(within(span.start)..within(span.end.max(span.start)));
        let snippet = Snippet::source(excerpt.text).line_start(line as usize).annotation(mark);
        let renderer = if self.colour { Renderer::styled() } else { Renderer::plain() };
        Some(renderer.render(&[Group::with_level(level).element(snippet)]))
    }
}

/// Messages quote the source, which must not be able to steer a terminal or start a line of its own.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
