//! Finds function bodies by their braces, and guesses by their names which of them may be reached.
//!
//! A wrong guess costs time and nothing else. What is not recognised as a body, such as an operator's, counts as reached.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
}

/// What is found outside the bodies.
#[derive(Default)]
struct Survey {
    bodies: Vec<Body>,
    /// The bodies of each name.
    named: FxHashMap<Symbol, SmallVec<[usize; 2]>>,
    /// Names that may be called, and whose bodies have yet to be read.
    called: Vec<Symbol>,
}

impl Outline {
    pub fn new(tokens: &[Token], symbols: &Symbols, roots: Roots) -> Self {
        let Survey { mut bodies, mut named, mut called } = Survey::new(tokens, symbols, roots);
        while let Some(name) = called.pop() {
            for index in named.remove(&name).into_iter().flatten() {
                bodies[index].may_be_reached = true;
                let pairs = tokens[bodies[index].tokens.clone()].windows(2);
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
    fn new(tokens: &[Token], symbols: &Symbols, roots: Roots) -> Self {
        let mut survey = Self::default();
        let unqualified = |name: &str| symbols.get(name.rsplit("::").next()?);
        if let Roots::Entry(name) = roots {
            survey.called.extend(unqualified(name));
        }
        // The name before the last parameters or arguments. It is a call unless a body follows.
        let mut candidate = None;
        let (mut at, mut depth, mut is_marked) = (0, 0_usize, false);
        while let [token, next, ..] = tokens[at..] {
            match token.kind {
                Kind::Word if depth == 0 && token.is_name() && next.kind == Kind::OpenParen => {
                    survey.called.extend(candidate.replace(token.symbol));
                }
                Kind::Word if may_be_call(token, next) => survey.called.push(token.symbol),
                Kind::Word => is_marked |= token.symbol == sym::EXPORT,
                // As in `[patchconstantfunc("name")]`.
                Kind::String => survey.called.extend(unqualified(symbols[token.symbol].trim_matches('"'))),
                Kind::OpenParen | Kind::OpenBracket => {
                    is_marked |= token.kind == Kind::OpenBracket && depth == 0 && candidate.is_none();
                    depth += 1;
                }
                Kind::CloseParen | Kind::CloseBracket => depth = depth.saturating_sub(1),
                Kind::OpenBrace if depth == 0 => {
                    if let Some(name) = candidate.take() {
                        let end = end_of_braces(tokens, at);
                        survey.named.entry(name).or_default().push(survey.bodies.len());
                        survey.bodies.push(Body { tokens: at..end, may_be_reached: false });
                        let is_root = matches!((roots, is_marked), (Roots::All, _) | (Roots::Library, true));
                        survey.called.extend(is_root.then_some(name));
                        at = end - 1;
                    }
                    is_marked = false;
                }
                Kind::Semicolon | Kind::CloseBrace => {
                    survey.called.extend(candidate.take());
                    is_marked = false;
                }
                _ => {}
            }
            at += 1;
        }
        survey
    }
}

fn may_be_call(name: Token, next: Token) -> bool {
    matches!(next.kind, Kind::OpenParen | Kind::Less) && name.is_name()
}

/// The position after the `}` that matches the `{` at `start`, or the end.
fn end_of_braces(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    let length = tokens[start..].iter().position(|token| {
        depth += i32::from(token.kind == Kind::OpenBrace) - i32::from(token.kind == Kind::CloseBrace);
        depth == 0
    });
    length.map_or(tokens.len(), |length| start + length + 1)
}
