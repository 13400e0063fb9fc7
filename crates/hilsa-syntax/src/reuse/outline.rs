//! Finds function bodies by their braces, and guesses by their names which of them may be reached.
//!
//! A wrong guess costs time and nothing else. What is not recognised as a body, such as an operator's, counts as reached.

use std::ops::Range;

use crate::token::{Kind, Token};
use crate::{Symbol, Symbols, sym};

/// The functions that run without being called.
#[derive(Clone, Copy, Debug)]
pub enum Roots<'a> {
    Entry(&'a str),
    /// Those with `export` or an attribute.
    Library,
    All,
}

pub(super) struct Outline {
    /// In the order of the source.
    pub bodies: Vec<Body>,
}

#[derive(Clone)]
pub(super) struct Body {
    /// From `{` to `}`.
    pub tokens: Range<usize>,
    pub may_be_reached: bool,
    name: Symbol,
    /// Whether the function has `export` or an attribute.
    is_marked: bool,
}

/// What has been found outside the bodies, in the tokens so far.
#[derive(Clone, Default)]
pub(super) struct Survey {
    bodies: Vec<Body>,
    /// Names that may be called.
    called: Vec<Symbol>,
    /// The name before the last parameters or arguments. It is a call unless a body follows.
    candidate: Option<Symbol>,
    is_marked: bool,
    at: usize,
    open_brackets: usize,
    /// Zero outside a body.
    open_braces: i32,
}

impl Outline {
    pub fn new(survey: Survey, tokens: &[Token], symbols: &Symbols, roots: Roots) -> Self {
        let Survey { mut bodies, mut called, .. } = survey;
        match roots {
            Roots::Entry(name) => called.extend(unqualified(name, symbols)),
            Roots::Library => called.extend(bodies.iter().filter(|body| body.is_marked).map(|body| body.name)),
            Roots::All => called.extend(bodies.iter().map(|body| body.name)),
        }
        // The bodies of each name form a list, from the last.
        let mut unread = vec![None; symbols.count()];
        let link = |(number, body): (u32, &Body)| unread[body.name.index()].replace(number);
        let earlier = Vec::from_iter((0..).zip(&bodies).map(link));
        while let Some(name) = called.pop() {
            for number in std::iter::successors(unread[name.index()].take(), |&later| earlier[later as usize]) {
                let body = &mut bodies[number as usize];
                body.may_be_reached = true;
                let pairs = tokens[body.tokens.clone()].windows(2);
                called.extend(pairs.filter(|pair| may_be_call(pair[0], pair[1])).map(|pair| pair[0].symbol));
            }
        }
        Self { bodies }
    }

    /// The number of the body that starts at the token `start`.
    pub fn find(&self, start: usize) -> Option<usize> {
        self.bodies.binary_search_by_key(&start, |body| body.tokens.start).ok()
    }
}

impl Survey {
    /// Goes on through all `tokens` so far, but for the last.
    pub fn advance(&mut self, tokens: &[Token], symbols: &Symbols) {
        while let [token, next, ..] = tokens[self.at..] {
            if self.open_braces > 0 {
                self.pass_body(&tokens[..tokens.len() - 1]);
                continue;
            }
            let is_outermost = self.open_brackets == 0;
            match token.kind {
                Kind::Word if is_outermost && token.is_name() && next.kind == Kind::OpenParen => {
                    self.called.extend(self.candidate.replace(token.symbol));
                }
                Kind::Word if may_be_call(token, next) => self.called.push(token.symbol),
                Kind::Word => self.is_marked |= token.symbol == sym::EXPORT,
                // As in `[patchconstantfunc("name")]`.
                Kind::String => self.called.extend(unqualified(symbols[token.symbol].trim_matches('"'), symbols)),
                Kind::OpenParen | Kind::OpenBracket => {
                    self.is_marked |= token.kind == Kind::OpenBracket && is_outermost && self.candidate.is_none();
                    self.open_brackets += 1;
                }
                Kind::CloseParen | Kind::CloseBracket => self.open_brackets = self.open_brackets.saturating_sub(1),
                Kind::OpenBrace if is_outermost => {
                    let is_marked = std::mem::take(&mut self.is_marked);
                    if let Some(name) = self.candidate.take() {
                        self.bodies.push(Body { tokens: self.at..self.at + 1, may_be_reached: false, name, is_marked });
                        self.open_braces = 1;
                    }
                }
                Kind::Semicolon | Kind::CloseBrace => {
                    self.called.extend(self.candidate.take());
                    self.is_marked = false;
                }
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Goes to the end of the last body, or of the tokens.
    fn pass_body(&mut self, tokens: &[Token]) {
        let mut depth = self.open_braces;
        let last = tokens[self.at..].iter().position(|token| {
            depth += i32::from(token.kind == Kind::OpenBrace) - i32::from(token.kind == Kind::CloseBrace);
            depth == 0
        });
        (self.at, self.open_braces) = (last.map_or(tokens.len(), |last| self.at + last + 1), depth);
        self.bodies.last_mut().into_iter().for_each(|body| body.tokens.end = self.at);
    }
}

fn may_be_call(name: Token, next: Token) -> bool {
    matches!(next.kind, Kind::OpenParen | Kind::Less) && name.is_name()
}

fn unqualified(name: &str, symbols: &Symbols) -> Option<Symbol> {
    symbols.get(name.rsplit("::").next()?)
}
