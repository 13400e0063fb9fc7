//! The preprocessed text of `-P`, which compiles to the same result and keeps the source's line numbers.

use hilsa_core::{Diagnostics, Location, Span};

use super::expand::quote;
use super::{Context, Preprocessor};
use crate::Symbols;
use crate::lexer::scan;
use crate::token::{self, Flags, Kind, Token};

/// A longer run of empty lines is replaced by a `#line`.
const MAX_EMPTY_LINES: u32 = 8;

impl Preprocessor<'_> {
    /// Runs to the end and returns the text that `-P` writes.
    pub fn print(&mut self, diagnostics: &mut Diagnostics) -> String {
        self.keeps_pragmas = true;
        let mut symbols = Symbols::default();
        let (mut printer, mut tokens) = (Printer::default(), Vec::new());
        loop {
            self.fill(&mut tokens, &mut Context { symbols: &mut symbols, diagnostics });
            for token in tokens.drain(..) {
                if token.kind == Kind::End {
                    printer.end_line();
                    return printer.text;
                }
                let location = if printer.is_next_in_line(token) { None } else { self.sources.locate(token.span) };
                printer.token(token, token.spelling(&symbols), location);
            }
        }
    }

    /// What the text at `range` of the source map becomes, cut off after `max_tokens`.
    pub fn print_range(&mut self, range: Span, max_tokens: usize) -> String {
        let (mut symbols, mut diagnostics) = Default::default();
        let (mut found, mut tokens) = (Vec::new(), Vec::new());
        while found.len() < max_tokens && tokens.last().is_none_or(|last: &Token| last.kind != Kind::End) {
            tokens.clear();
            self.fill(&mut tokens, &mut Context { symbols: &mut symbols, diagnostics: &mut diagnostics });
            let is_inside = |token: &&Token| (range.start..range.end).contains(&self.sources.in_file(token.span).start);
            found.extend(tokens.iter().filter(is_inside));
        }
        let ellipsis = if found.len() > max_tokens { " ..." } else { "" };
        token::spell(&found[..found.len().min(max_tokens)], &symbols) + ellipsis
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    /// The place that a reader of the text would give to its end.
    file: String,
    line: u32,
    /// Where the last token of this line starts in `text`, if the line has any.
    last_token: Option<usize>,
    /// Where that token ends in the source map, unless a continuation may have split it.
    source_end: Option<u32>,
}

impl Printer {
    /// Whether a token plainly goes on with the line, as most do, so that its place need not be looked up.
    fn is_next_in_line(&self, token: Token) -> bool {
        let is_adjacent = self.source_end.is_some_and(|end| token.span.start.wrapping_sub(end) <= 1);
        is_adjacent
            && self.last_token.is_some()
            && token.kind != Kind::Pragma
            && !token.flags.contains(Flags::STARTS_LINE)
    }

    fn token(&mut self, token: Token, spelling: &str, location: Option<Location>) {
        if token.kind == Kind::Pragma {
            self.end_line();
        }
        if let Some(location) = location {
            let has_moved_on = location.file != self.file || location.line > self.line;
            if has_moved_on || self.last_token.is_none() || token.flags.contains(Flags::STARTS_LINE) {
                self.move_to(location);
            }
        }
        if self.last_token.is_some_and(|last| token.flags.intersects(Flags::SPACING) || self.would_join(last, spelling))
        {
            self.text.push(' ');
        }
        self.last_token = Some(self.text.len());
        self.source_end =
            Some(token.span.end).filter(|end| end.wrapping_sub(token.span.start) as usize == spelling.len());
        self.text.push_str(spelling);
        if token.kind == Kind::Pragma {
            self.end_line();
        }
    }

    /// Whether `next` would be read as part of the token at `last`, or start a comment with it.
    fn would_join(&self, last: usize, next: &str) -> bool {
        let last = &self.text[last..];
        if [last, next].iter().any(|text| matches!(*text, "(" | ")" | "[" | "]" | "," | ";")) {
            return false;
        }
        let joined = [last, next].concat();
        scan::token(&joined, 0).1 != last.len() || joined.starts_with("//") || joined.starts_with("/*")
    }

    fn move_to(&mut self, location: Location) {
        let gap = location.line.checked_sub(self.line).filter(|_| location.file == self.file);
        match gap {
            Some(0) if self.last_token.is_some() => return,
            Some(gap) if gap <= MAX_EMPTY_LINES => self.text.extend((0..gap).map(|_| '\n')),
            _ => {
                self.end_line();
                self.text += &format!("#line {} {}\n", location.line, quote(location.file));
                location.file.clone_into(&mut self.file);
            }
        }
        self.line = location.line;
        self.last_token = None;
        self.text.extend((1..location.column.min(80)).map(|_| ' '));
    }

    fn end_line(&mut self) {
        if self.last_token.take().is_some() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }
}
