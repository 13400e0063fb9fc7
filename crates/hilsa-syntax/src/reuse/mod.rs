//! Lets the parser skip the function bodies that an earlier compile has found nothing wrong with.
//!
//! A body is *inert* if checking it reports nothing and changes nothing outside it: it makes no type, global or
//! instance of a template. The checker's state at any point is then a function of the tokens so far, less those of
//! inert bodies. The digest of these is the *context*. A body's key is made of its context and the declaration that
//! holds it, so a body whose key was inert once is inert again, and need be read only if it is reached.
//!
//! Whether it is reached is known only at the end. [`outline`] guesses from the names, and
//! [`Transcript::fingerprint`] tells if it guessed wrong.

mod outline;
mod stream;

use std::ops::Range;
use std::sync::Arc;

use hilsa_core::{Diagnostics, Id, Span};

use self::outline::Outline;
pub use self::outline::Roots;
use self::stream::Stream;
use crate::ast::Stmt;
use crate::digest::token_codes;
use crate::token::{Flags, Token};
use crate::{Digest, Preprocessor, Symbols};

/// The keys of bodies that were inert.
pub trait KnownBodies {
    fn contains(&self, key: Digest) -> bool;
}

/// What a compile needs in order to skip bodies.
pub struct Reuse<'a> {
    pub known: Arc<dyn KnownBodies>,
    /// Stands for all that checking depends on besides the tokens.
    pub settings: Digest,
    pub roots: Roots<'a>,
}

/// All tokens of a compile, and what has become of the bodies among them.
pub struct Transcript {
    known: Arc<dyn KnownBodies>,
    stream: Stream,
    codes: Vec<[u8; 8]>,
    outline: Outline,
    /// Covers the tokens before `digested`, but for those of `pending`.
    context: Digest,
    digested: usize,
    /// The bodies of the item that is being checked.
    pending: Vec<Body>,
    /// Their syntax, in ascending order, with their positions in `pending`.
    parsed: Vec<(Id<Stmt>, usize)>,
    inert: Vec<Body>,
}

struct Body {
    tokens: Range<usize>,
    /// Of the tokens between the last body and this one.
    before: Digest,
    digest: Digest,
    key: Digest,
    is_skipped: bool,
    is_inert: bool,
}

/// What a compile's result depends on: its tokens, without the inert bodies that nothing reaches.
pub struct Fingerprint {
    pub digest: Digest,
    tokens: Vec<Token>,
    /// The runs of tokens that count.
    kept: Vec<Range<usize>>,
}

impl Transcript {
    /// Runs the preprocessor to its end. `None` after an error, or if the tokens are too many to keep.
    pub fn new(
        reuse: Reuse,
        preprocessor: &mut Preprocessor,
        symbols: &mut Symbols,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let stream = Stream::read(preprocessor, symbols, diagnostics)?;
        Some(Self {
            known: reuse.known,
            codes: token_codes(stream.tokens(), symbols, |flags| flags - Flags::AFTER_SPACE),
            outline: Outline::new(stream.tokens(), symbols, reuse.roots),
            stream,
            // Without pragmas, a warning that the options hide is as good as none.
            context: reuse.settings.with([u8::from(diagnostics.has_pragmas())]),
            digested: 0,
            pending: Vec::new(),
            parsed: Vec::new(),
            inert: Vec::new(),
        })
    }

    /// Stands in for [`Preprocessor::fill`].
    pub(crate) fn fill(&mut self, tokens: &mut Vec<Token>, diagnostics: &mut Diagnostics) {
        self.stream.fill(tokens, diagnostics);
    }

    /// Takes the body of a function outside any struct, by its first token.
    pub(crate) fn offer_function(&mut self, start: usize) {
        if let Some(body) = self.outline.body_at(start) {
            self.offer([start].into_iter(), body.tokens.end);
        }
    }

    /// Takes the bodies of a declaration that ends before the token `end`, by their first tokens and in order.
    pub(crate) fn offer(&mut self, starts: impl Iterator<Item = usize>, end: usize) {
        let first = self.pending.len();
        for start in starts {
            let found = self.outline.body_at(start).filter(|body| self.digested <= start && body.tokens.end <= end);
            let Some(outline::Body { tokens, may_be_reached }) = found.cloned() else { continue };
            let (before, digest) = (self.digest(self.digested..start), self.digest(tokens.clone()));
            self.digested = tokens.end;
            self.pending.push(Body {
                tokens,
                before,
                digest,
                key: digest,
                is_skipped: !may_be_reached,
                is_inert: false,
            });
        }
        if self.pending.len() == first {
            return;
        }
        // A method sees the members after it.
        let start = self.context.then(self.digest(self.digested..end));
        let mut key = self.pending.iter().fold(start, |key, body| key.then(body.before).then(body.digest));
        for body in &mut self.pending[first..] {
            key = key.then(body.digest);
            body.key = key;
            body.is_skipped = body.is_skipped && self.known.contains(key);
        }
    }

    fn digest(&self, tokens: Range<usize>) -> Digest {
        Digest::of(self.codes[tokens].as_flattened())
    }

    /// The position among the pending bodies of the one that starts at the token `start`.
    fn find(&self, start: usize) -> Option<usize> {
        self.pending.binary_search_by_key(&start, |body| body.tokens.start).ok()
    }

    /// Where the body that starts at the token `start` ends, if it is to be skipped.
    pub(crate) fn skip(&self, start: usize) -> Option<usize> {
        Some(&self.pending[self.find(start)?]).filter(|body| body.is_skipped).map(|body| body.tokens.end)
    }

    pub(crate) fn note_parsed(&mut self, start: usize, syntax: Id<Stmt>) {
        self.parsed.extend(self.find(start).map(|index| (syntax, index)));
    }

    /// Takes the checker's word that a body of the last item is inert. If it is one that could be skipped, returns
    /// the position by which [`Self::fingerprint`] knows it.
    pub fn note_inert(&mut self, syntax: Id<Stmt>) -> Option<usize> {
        let found = self.parsed.binary_search_by_key(&syntax.index(), |parsed| parsed.0.index()).ok()?;
        let body = &mut self.pending[self.parsed[found].1];
        body.is_inert = true;
        Some(body.tokens.start)
    }

    /// Adds the last item to the context, once it has been checked.
    pub(crate) fn settle(&mut self) {
        self.parsed.clear();
        for body in self.pending.drain(..) {
            self.context = self.context.then(body.before);
            if body.is_inert || body.is_skipped {
                self.inert.push(body);
            } else {
                self.context = self.context.then(body.digest);
            }
        }
    }

    /// The keys to remember, if the compile turns out to have no errors.
    pub fn inert_keys(&self) -> Vec<Digest> {
        self.inert.iter().map(|body| body.key).collect()
    }

    /// `None` if a body was skipped that `is_reached`, by its position. The compile is then worthless.
    pub fn fingerprint(self, is_reached: impl Fn(usize) -> bool) -> Option<Fingerprint> {
        let rest = self.digest(self.digested..self.codes.len());
        let (mut digest, mut kept, mut start) = (self.context.then(rest), Vec::new(), 0);
        for (index, body) in (0_u64..).zip(&self.inert) {
            if !is_reached(body.tokens.start) {
                kept.push(std::mem::replace(&mut start, body.tokens.end)..body.tokens.start);
            } else if body.is_skipped {
                return None;
            } else {
                digest = digest.then(body.digest).with(index.to_le_bytes());
            }
        }
        kept.push(start..self.codes.len());
        Some(Fingerprint { digest, tokens: self.stream.into_tokens(), kept })
    }
}

impl Fingerprint {
    /// The span of each token that counts. Compiles with the same digest have the same tokens in this order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.kept.iter().flat_map(|run| &self.tokens[run.clone()]).map(|token| token.span)
    }
}
