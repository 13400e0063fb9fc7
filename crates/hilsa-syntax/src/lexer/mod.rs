//! Reads a file as tokens, or passes over its lines without making any.

pub mod scan;

use std::sync::Arc;

use hilsa_core::Span;
use memchr::{memchr_iter, memchr2, memchr3};

use crate::token::{Flags, Kind, Token};
use crate::{SourceFile, Symbol, Symbols, sym};

/// A position in one file.
#[derive(Clone)]
pub struct Lexer {
    file: Arc<SourceFile>,
    /// Where the file starts in the source map.
    base: u32,
    at: usize,
    /// The spacing seen since the last token.
    spacing: Flags,
    /// The start of a `/*` that the file does not close, once it has been passed.
    pub open_comment: Option<Span>,
}

impl Lexer {
    pub fn new(file: Arc<SourceFile>, base: u32) -> Self {
        Self { file, base, at: 0, spacing: Flags::STARTS_LINE, open_comment: None }
    }

    /// Starts in the middle of a line, at an offset in the source map.
    pub fn resume(file: Arc<SourceFile>, base: u32, offset: u32) -> Self {
        Self { file, base, at: (offset - base) as usize, spacing: Flags::empty(), open_comment: None }
    }

    /// The position in the source map.
    pub fn offset(&self) -> u32 {
        self.base + self.at as u32
    }

    /// Appends up to `most` tokens, each with `flags` added. It stops before a directive or anything rare, and after a
    /// word that `is_special`, which it returns instead of appending it.
    ///
    /// This is [`Self::next`] for the bulk of a file, in a loop that keeps its state in registers.
    #[inline(always)]
    pub fn run(
        &mut self,
        tokens: &mut Vec<Token>,
        most: usize,
        flags: Flags,
        symbols: &mut Symbols,
        is_special: impl Fn(Symbol) -> bool,
    ) -> Option<Token> {
        let (text, base) = (self.file.text(), self.base);
        let bytes = text.as_bytes();
        let (mut at, mut spacing, mut special) = (self.at, self.spacing, None);
        while let Some(&byte) = bytes.get(at).filter(|_| tokens.len() < most) {
            match CLASSES[usize::from(byte)] {
                Class::Blank => {
                    spacing |= Flags::AFTER_SPACE;
                    at += 1;
                    continue;
                }
                Class::LineBreak => {
                    spacing |= Flags::STARTS_LINE;
                    at += 1 + bytes[at + 1..].iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
                    continue;
                }
                Class::Slash if bytes.get(at + 1) == Some(&b'/') => {
                    at += line_comment_length(&bytes[at..]);
                    continue;
                }
                Class::Slash if bytes.get(at + 1) != Some(&b'*') => {}
                Class::Token => {}
                Class::Slash | Class::Hash | Class::Rare => break,
            }
            let (kind, end) = scan::token(text, at);
            if bytes.get(end) == Some(&b'\\') {
                break;
            }
            let span = Span { start: base + at as u32, end: base + end as u32 };
            let mut token =
                Token { kind, flags: std::mem::replace(&mut spacing, Flags::empty()), symbol: sym::EMPTY, span };
            let start = std::mem::replace(&mut at, end);
            if !kind.is_punctuation() {
                token.symbol = symbols.intern_range(text, start..end);
                if is_special(token.symbol) {
                    special = Some(token);
                    break;
                }
            }
            token.flags |= flags;
            tokens.push(token);
        }
        (self.at, self.spacing) = (at, spacing);
        special
    }

    /// The next token, or `End` at the end of the file.
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space::<true>();
        self.token(symbols)
    }

    /// The next token, or `End` at the end of the line.
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space::<false>();
        if matches!(self.rest(), [b'\n' | b'\r', ..]) { self.end() } else { self.token(symbols) }
    }

    /// Moves to the next token, and tells whether there is one.
    pub fn skip_to_token(&mut self) -> bool {
        self.skip_space::<true>();
        !self.rest().is_empty()
    }

    /// Reads `"name"` or `<name>`, in which a backslash is an ordinary character.
    pub fn header_name(&mut self) -> Option<(&str, Span)> {
        self.skip_space::<false>();
        let close = match self.rest() {
            [b'"', ..] => b'"',
            [b'<', ..] => b'>',
            _ => return None,
        };
        let start = self.at;
        let length = memchr3(close, b'\n', b'\r', &self.rest()[1..]).filter(|&at| self.rest()[at + 1] == close)? + 2;
        self.at += length;
        Some((&self.file.text()[start..self.at], self.span(start, self.at)))
    }

    /// Passes over the rest of this line and every later one that is no directive, and then over the `#`.
    /// Returns the span of the `#`, or `None` at the end of the file.
    pub fn skip_to_directive(&mut self) -> Option<Span> {
        loop {
            self.skip_line();
            self.skip_space::<true>();
            if *self.rest().first()? == b'#' {
                self.at += 1;
                return Some(self.span(self.at - 1, self.at));
            }
        }
    }

    /// Moves to the end of the line, which continuations and block comments put off.
    pub fn skip_line(&mut self) {
        loop {
            let rest = self.rest();
            let length = memchr3(b'\n', b'\r', b'/', rest).unwrap_or(rest.len());
            if rest.get(length) == Some(&b'/') || rest[..length].trim_ascii_end().ends_with(b"\\") {
                if self.skip_physical_line() {
                    continue;
                }
            } else {
                self.at += length;
            }
            return;
        }
    }

    /// Moves carefully through a line that may hold comments. Returns whether it is continued.
    fn skip_physical_line(&mut self) -> bool {
        loop {
            match *self.rest() {
                [] | [b'\n' | b'\r', ..] => return false,
                [b'/', b'/' | b'*', ..] => self.skip_comment(),
                [b'"' | b'\'', ..] => self.at = scan::quoted(self.file.text().as_bytes(), self.at).1,
                [b'\\', ..] => match continuation(self.rest()) {
                    Some(length) => {
                        self.at += length;
                        return true;
                    }
                    None => self.at += 1,
                },
                _ => self.at += 1,
            }
        }
    }

    #[inline(always)]
    fn rest(&self) -> &[u8] {
        &self.file.text().as_bytes()[self.at..]
    }

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + end as u32 }
    }

    fn end(&self) -> Token {
        Token::marker(Kind::End, self.span(self.at, self.at))
    }

    #[inline(always)]
    fn skip_space<const ACROSS_LINES: bool>(&mut self) {
        loop {
            let bytes = self.file.text().as_bytes();
            let (mut at, mut spacing) = (self.at, self.spacing);
            let byte = loop {
                match bytes.get(at) {
                    Some(b' ' | b'\t') => spacing |= Flags::AFTER_SPACE,
                    Some(b'\n' | b'\r') if ACROSS_LINES => spacing |= Flags::STARTS_LINE,
                    byte => break byte.copied().unwrap_or(b'\n'),
                }
                at += 1;
            };
            (self.at, self.spacing) = (at, spacing);
            if !matches!(CLASSES[usize::from(byte)], Class::Slash | Class::Rare) || !self.skip_other_space() {
                return;
            }
        }
    }

    /// Passes over one comment, continuation or rare kind of space, if there is one.
    fn skip_other_space(&mut self) -> bool {
        match *self.rest() {
            [b'/', b'/' | b'*', ..] => self.skip_comment(),
            [b'/', ..] => return false,
            [b'\\', ..] => return continuation(self.rest()).map(|length| self.at += length).is_some(),
            _ => match self.file.text()[self.at..].chars().next() {
                // Old editors end a file with Ctrl-Z, and files joined end to end keep their byte-order marks.
                Some(c) if c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}') => self.at += c.len_utf8(),
                _ => return false,
            },
        }
        self.spacing |= Flags::AFTER_SPACE;
        true
    }

    fn skip_comment(&mut self) {
        let rest = self.rest();
        let length = if rest[1] == b'/' { Some(line_comment_length(rest)) } else { block_comment_length(rest) };
        let end = self.at + length.unwrap_or(rest.len());
        if length.is_none() {
            self.open_comment = Some(self.span(self.at, self.at + 2));
        }
        self.at = end;
    }

    fn token(&mut self, symbols: &mut Symbols) -> Token {
        let (text, start) = (self.file.text(), self.at);
        if start == text.len() {
            return self.end();
        }
        let (kind, end) = scan::token(text, start);
        if text.as_bytes().get(end) == Some(&b'\\') {
            return self.continued_token(symbols);
        }
        let symbol = if kind.is_punctuation() { sym::EMPTY } else { symbols.intern_range(text, start..end) };
        self.at = end;
        Token { kind, flags: std::mem::replace(&mut self.spacing, Flags::empty()), symbol, span: self.span(start, end) }
    }

    /// Reads a token that a continuation may split, from ever longer joined copies of the text.
    #[cold]
    fn continued_token(&mut self, symbols: &mut Symbols) -> Token {
        const LOOKAHEAD: usize = "1.#INF".len();
        let (text, start) = (self.file.text(), self.at);
        let (mut joined, mut ends, mut at) = (String::new(), Vec::new(), start);
        let (kind, length) = loop {
            let wanted = joined.len() * 2 + 32;
            while let Some(c) = text[at..].chars().next().filter(|_| joined.len() < wanted) {
                if let Some(length) = continuation(&text.as_bytes()[at..]) {
                    at += length;
                    continue;
                }
                at += c.len_utf8();
                joined.push(c);
                ends.resize(joined.len(), at);
            }
            let (kind, length) = scan::token(&joined, 0);
            if length + LOOKAHEAD < joined.len() || at == text.len() {
                break (kind, length);
            }
        };
        let symbol = if kind.is_punctuation() { sym::EMPTY } else { symbols.intern(&joined[..length]) };
        self.at = ends[length - 1];
        let flags = std::mem::replace(&mut self.spacing, Flags::empty());
        Token { kind, flags, symbol, span: self.span(start, self.at) }
    }
}

/// What a byte starts when it comes between tokens.
#[derive(Clone, Copy)]
enum Class {
    Token,
    Blank,
    LineBreak,
    /// An operator or a comment.
    Slash,
    /// Perhaps a directive.
    Hash,
    /// Perhaps a continuation, or a rare kind of space.
    Rare,
}

const CLASSES: [Class; 256] = {
    let mut table = [Class::Token; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            b' ' | b'\t' => Class::Blank,
            b'\n' | b'\r' => Class::LineBreak,
            b'/' => Class::Slash,
            b'#' => Class::Hash,
            b'\\' | 0 | 0x0b | 0x0c | 0x1a | 0x80.. => Class::Rare,
            _ => Class::Token,
        };
        byte += 1;
    }
    table
};

/// The length of the backslash and line break that `bytes` starts with. Blanks may stand between the two.
fn continuation(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 3),
        [b'\r' | b'\n', ..] => Some(blanks + 2),
        _ => None,
    }
}

fn line_comment_length(bytes: &[u8]) -> usize {
    let mut start = 0;
    while let Some(length) = memchr2(b'\n', b'\r', &bytes[start..]) {
        let end = start + length;
        if !bytes[start..end].trim_ascii_end().ends_with(b"\\") {
            return end;
        }
        start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
    }
    bytes.len()
}

fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    memchr_iter(b'/', bytes).find(|&at| at > 2 && bytes[at - 1] == b'*').map(|at| at + 1)
}
