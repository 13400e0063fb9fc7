//! Reads text as tokens, or passes over its lines without making any.

use std::sync::Arc;

use hilsa_core::Span;

use super::scan;
use crate::token::{Flags, Kind, Token};
use crate::{SourceFile, Symbol, Symbols, sym};

/// The [`Lexer`](super::Lexer) that works on text.
pub struct Reader {
    file: Arc<SourceFile>,
    /// Where the file starts in the source map.
    base: u32,
    at: usize,
    /// The spacing seen since the last token.
    spacing: Flags,
    /// The start of a `/*` that the file does not close, once it has been passed.
    open_comment: Option<Span>,
}

impl Reader {
    pub fn new(file: Arc<SourceFile>, base: u32) -> Self {
        Self { file, base, at: 0, spacing: Flags::STARTS_LINE, open_comment: None }
    }

    pub fn resume(file: Arc<SourceFile>, base: u32, offset: u32) -> Self {
        Self { file, base, at: (offset - base) as usize, spacing: Flags::empty(), open_comment: None }
    }

    pub fn offset(&self) -> u32 {
        self.base + self.at as u32
    }

    pub fn open_comment(&self) -> Option<Span> {
        self.open_comment
    }

    /// This is [`Self::next`] in a loop that keeps its state in registers.
    #[inline(always)]
    pub fn run(
        &mut self,
        slots: &mut [Token],
        flags: Flags,
        symbols: &mut Symbols,
        is_special: impl Fn(Symbol) -> bool,
    ) -> (usize, Option<Token>) {
        let (text, base) = (self.file.text(), self.base);
        let bytes = text.as_bytes();
        let (mut at, mut spacing, mut count, mut special) = (self.at, self.spacing, 0, None);
        while let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk).filter(|_| count < slots.len()) {
            let (kind, symbol, end) = if let Some(length) = scan::short_word(window) {
                (Kind::Word, symbols.intern_range(text, at..at + length), at + length)
            } else if let Some(kind) = scan::lone_punctuator(window[0], window[1]) {
                (kind, sym::EMPTY, at + 1)
            } else {
                match CLASSES[usize::from(window[0])] {
                    class @ (Class::Blank | Class::LineBreak) => {
                        let (length, breaks_line) = scan::spaces(window);
                        let is_blank = matches!(class, Class::Blank);
                        spacing |= Flags::AFTER_SPACE.only_if(is_blank) | Flags::STARTS_LINE.only_if(breaks_line);
                        at += length;
                        continue;
                    }
                    Class::Slash if window[1] == b'/' => {
                        at += line_comment_length(&bytes[at..]);
                        continue;
                    }
                    Class::Slash if window[1] != b'*' => {}
                    Class::Token => {}
                    Class::Slash | Class::Hash | Class::Rare => break,
                }
                let (kind, end) = scan::token(text, at);
                if bytes.get(end) == Some(&b'\\') {
                    break;
                }
                (kind, if kind.is_punctuation() { sym::EMPTY } else { symbols.intern_range(text, at..end) }, end)
            };
            let span = Span { start: base + at as u32, end: base + end as u32 };
            let token = Token { kind, flags: spacing, symbol, span };
            // Whether a space follows is too irregular for a branch.
            let has_space = bytes.get(end) == Some(&b' ');
            (at, spacing) = (end + usize::from(has_space), Flags::AFTER_SPACE.only_if(has_space));
            if is_special(symbol) {
                special = Some(token);
                break;
            }
            slots[count] = Token { flags: token.flags | flags, ..token };
            count += 1;
        }
        (self.at, self.spacing) = (at, spacing);
        (count, special)
    }

    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space::<true>();
        self.token(symbols)
    }

    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        self.skip_space::<false>();
        if matches!(self.rest(), [b'\n' | b'\r', ..]) { self.end() } else { self.token(symbols) }
    }

    pub fn skip_to_token(&mut self) -> bool {
        self.skip_space::<true>();
        !self.rest().is_empty()
    }

    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_space::<false>();
        let close = match self.rest() {
            [b'"', ..] => b'"',
            [b'<', ..] => b'>',
            _ => return None,
        };
        let start = self.at;
        self.at += line_end_or(close, &self.rest()[1..]).filter(|&at| self.rest()[at + 1] == close)? + 2;
        let symbol = symbols.intern_range(self.file.text(), start..self.at);
        Some(Token::new(Kind::HeaderName, symbol, self.span(start, self.at)))
    }

    pub fn skip_to_directive(&mut self) -> Option<Span> {
        loop {
            self.skip_line();
            self.skip_space::<true>();
            if *self.rest().first()? == b'#' && self.token_extent().0 == Kind::Hash {
                self.at += 1;
                return Some(self.span(self.at - 1, self.at));
            }
        }
    }

    pub fn skip_line(&mut self) {
        loop {
            let rest = self.rest();
            let length = line_end_or(b'/', rest).unwrap_or(rest.len());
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
                [b'"' | b'\'', ..] => self.at = self.token_extent().1,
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

    /// The kind and the end of the token that starts here.
    fn token_extent(&self) -> (Kind, usize) {
        let text = self.file.text();
        match scan::token(text, self.at) {
            (_, end) if text.as_bytes().get(end) == Some(&b'\\') => {
                let (kind, _, end) = continued_token(text, self.at);
                (kind, end)
            }
            whole => whole,
        }
    }

    fn token(&mut self, symbols: &mut Symbols) -> Token {
        let (text, start) = (self.file.text(), self.at);
        if start == text.len() {
            return self.end();
        }
        let (kind, end) = scan::token(text, start);
        let mut intern = |kind: Kind, text, range| {
            if kind.is_punctuation() { sym::EMPTY } else { symbols.intern_range(text, range) }
        };
        let joined;
        let (kind, symbol, end) = if text.as_bytes().get(end) == Some(&b'\\') {
            joined = continued_token(text, start);
            (joined.0, intern(joined.0, &joined.1, 0..joined.1.len()), joined.2)
        } else {
            (kind, intern(kind, text, start..end), end)
        };
        self.at = end;
        Token { kind, flags: std::mem::replace(&mut self.spacing, Flags::empty()), symbol, span: self.span(start, end) }
    }
}

/// The kind, spelling and end of a token that a continuation may split, from ever longer joined copies of the text.
#[cold]
fn continued_token(text: &str, start: usize) -> (Kind, String, usize) {
    const LOOKAHEAD: usize = "1.#INF".len();
    let (mut joined, mut ends, mut at) = (String::new(), Vec::new(), start);
    loop {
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
            joined.truncate(length);
            return (kind, joined, ends[length - 1]);
        }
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

fn line_end_or(byte: u8, bytes: &[u8]) -> Option<usize> {
    scan::first_of([b'\n', b'\r', byte], bytes)
}

fn line_comment_length(bytes: &[u8]) -> usize {
    let mut start = 0;
    while let Some(length) = scan::first_of(*b"\n\r", &bytes[start..]) {
        let end = start + length;
        if !bytes[start..end].trim_ascii_end().ends_with(b"\\") {
            return end;
        }
        start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
    }
    bytes.len()
}

fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let mut end = "/**".len();
    loop {
        end += scan::first_of(*b"/", bytes.get(end..)?)? + 1;
        if bytes[end - 2] == b'*' {
            return Some(end);
        }
    }
}
