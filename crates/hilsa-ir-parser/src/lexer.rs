//! Splits text into words, strings and punctuation, and hands them out in order.

use std::str::{Chars, FromStr};

use hilsa_core::Span;
use hilsa_ir::text::Named;

use crate::{Error, Result};

/// Parsing, printing and verifying all recurse, and must fit the stack of a test's thread.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// A name or a number, dots included.
    Word,
    String(String),
    Punctuation,
    LineEnd,
    End,
}

pub(crate) struct Lexer<'t> {
    text: &'t str,
    /// The last is `End`, which is never taken.
    tokens: Vec<(Kind, Span)>,
    next: usize,
    /// How many blocks, types and constants are open.
    depth: usize,
}

impl<'t> Lexer<'t> {
    pub(crate) fn new(text: &'t str) -> Result<Self> {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
        let (mut tokens, mut rest) = (Vec::<(Kind, Span)>::new(), text);
        loop {
            let starts_line = tokens.last().is_none_or(|last| last.0 == Kind::LineEnd);
            rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() && (starts_line || letter != '\n'));
            let start = (text.len() - rest.len()) as u32;
            let error = |message| Error::new(text, Span { start, end: start }, message);
            let mut letters = rest.chars();
            let (kind, after) = match letters.next() {
                None if starts_line => (Kind::End, rest),
                None | Some('\n') => (Kind::LineEnd, letters.as_str()),
                Some(';') if starts_line => {
                    rest = rest.trim_start_matches(|letter| letter != '\n');
                    continue;
                }
                Some('"') => match unescape(&mut letters) {
                    Some(string) => (Kind::String(string), letters.as_str()),
                    None => return Err(error("this string has no end or a bad escape".into())),
                },
                Some('-') if rest.starts_with("->") => (Kind::Punctuation, &rest[2..]),
                Some(letter) if is_in_word(letter) => (Kind::Word, rest.trim_start_matches(is_in_word)),
                Some(letter) if "%@$#&=:;,()[]{}".contains(letter) => (Kind::Punctuation, letters.as_str()),
                Some(letter) => return Err(error(format!("unexpected character `{}`", letter.escape_default()))),
            };
            let is_last = kind == Kind::End;
            tokens.push((kind, Span { start, end: (text.len() - after.len()) as u32 }));
            if is_last {
                return Ok(Self { text, tokens, next: 0, depth: 0 });
            }
            rest = after;
        }
    }

    fn kind(&self) -> &Kind {
        &self.tokens[self.next].0
    }

    /// That of the next token.
    pub(crate) fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// The next token as it is written.
    pub(crate) fn peek(&self) -> &'t str {
        &self.text[self.span().start as usize..self.span().end as usize]
    }

    pub(crate) fn at_end(&self) -> bool {
        *self.kind() == Kind::End
    }

    pub(crate) fn at_line_end(&self) -> bool {
        matches!(self.kind(), Kind::LineEnd | Kind::End)
    }

    pub(crate) fn at_string(&self) -> bool {
        matches!(self.kind(), Kind::String(_))
    }

    pub(crate) fn error<T>(&self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(Error::new(self.text, span, message))
    }

    pub(crate) fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match self.kind() {
            Kind::End => "the end of the text".into(),
            Kind::LineEnd => "the end of the line".into(),
            _ => format!("`{}`", self.peek()),
        };
        self.error(self.span(), format!("expected {what}, found {found}"))
    }

    pub(crate) fn eat(&mut self, token: &str) -> bool {
        let is_there = !self.at_line_end() && self.peek() == token;
        self.next += usize::from(is_there);
        is_there
    }

    pub(crate) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub(crate) fn end_line(&mut self) -> Result<()> {
        if *self.kind() != Kind::LineEnd {
            return self.expected("the end of the line");
        }
        self.next += 1;
        Ok(())
    }

    /// Takes the next token if it is a word that `convert` accepts.
    pub(crate) fn word<T>(&mut self, what: &str, convert: impl FnOnce(&'t str) -> Option<T>) -> Result<T> {
        let Some(found) = (*self.kind() == Kind::Word).then(|| self.peek()).and_then(convert) else {
            return self.expected(what);
        };
        self.next += 1;
        Ok(found)
    }

    pub(crate) fn named<T: Named>(&mut self, what: &str) -> Result<T> {
        self.word(what, T::from_name)
    }

    pub(crate) fn integer<T: FromStr>(&mut self) -> Result<T> {
        self.word("an integer", |word| word.parse().ok())
    }

    pub(crate) fn string(&mut self) -> Result<String> {
        let Kind::String(string) = self.kind().clone() else { return self.expected("a string") };
        self.next += 1;
        Ok(string)
    }

    /// A word, or a string for a name that is no word.
    pub(crate) fn name(&mut self) -> Result<String> {
        if self.at_string() { self.string() } else { self.word("a name", |word| Some(word.into())) }
    }
}

/// Parses something that may hold its own kind.
pub(crate) fn nested<'t, P: AsMut<Lexer<'t>>, T>(parser: &mut P, inner: impl FnOnce(&mut P) -> Result<T>) -> Result<T> {
    let lexer = parser.as_mut();
    if lexer.depth == MAX_DEPTH {
        return lexer.error(lexer.span(), format!("this nests deeper than {MAX_DEPTH} levels"));
    }
    lexer.depth += 1;
    let found = inner(parser);
    parser.as_mut().depth -= 1;
    found
}

/// One item or more, with commas between them.
pub(crate) fn list<'t, P: AsMut<Lexer<'t>>, T>(parser: &mut P, item: impl Fn(&mut P) -> Result<T>) -> Result<Vec<T>> {
    let mut items = vec![item(parser)?];
    while parser.as_mut().eat(",") {
        items.push(item(parser)?);
    }
    Ok(items)
}

/// A list, which may be empty, between two brackets.
pub(crate) fn bracketed<'t, P: AsMut<Lexer<'t>>, T>(
    parser: &mut P,
    [open, close]: [&str; 2],
    item: impl Fn(&mut P) -> Result<T>,
) -> Result<Vec<T>> {
    parser.as_mut().expect(open)?;
    let items = if parser.as_mut().peek() == close { Vec::new() } else { list(parser, item)? };
    parser.as_mut().expect(close)?;
    Ok(items)
}

/// Undoes [`str::escape_default`], up to the closing quote.
fn unescape(letters: &mut Chars) -> Option<String> {
    let mut string = String::new();
    loop {
        string.push(match letters.next()? {
            '"' => return Some(string),
            '\n' => return None,
            '\\' => match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                quoted @ ('\\' | '\'' | '"') => quoted,
                'u' => {
                    let (digits, rest) = letters.as_str().strip_prefix('{')?.split_once('}')?;
                    *letters = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                _ => return None,
            },
            plain => plain,
        });
    }
}
