//! Lets the parser skip the function bodies that an earlier compile has found nothing wrong with.
//!
//! A body is *inert* if checking it reports nothing and changes nothing outside it: it makes no type, global or
//! instance of a template. The checker's state at any point is then a function of the tokens so far, less those of
//! inert bodies. The digest of these and of the rest of its declaration is a body's *context*. A body that was inert
//! once is inert again in the same context, and need be read only if it is reached.
//!
//! Whether it is reached is known only at the end. An outline of the tokens guesses from the names, and
//! [`Transcript::inert_bodies`] tells if it guessed wrong.
//!
//! Compiles that start with the same header skip all of it; see [`Preambles`].

mod input;
mod outline;
mod preamble;
mod stream;

use std::ops::Range;
use std::sync::Arc;

use hilsa_core::{Diagnostics, Id, Span};

use self::input::Input;
use self::outline::Outline;
pub use self::outline::Roots;
pub use self::preamble::{Preambles, Start};
use self::stream::Stream;
use crate::ast::Stmt;
use crate::preprocess::Context;
use crate::token::Token;
use crate::{Digest, Preprocessor, Symbols};

/// The [keys](InertBody::key) of bodies that were inert.
pub trait KnownBodies {
    fn contains(&self, key: Digest) -> bool;
}

/// What a compile needs in order to skip bodies.
pub struct Reuse<'a, T> {
    pub preambles: &'a Preambles<T>,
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
    settings: Digest,
    progress: Progress,
    /// No body before this token is skipped.
    first_skippable: usize,
    /// The bodies of the item that is being checked.
    pending: Vec<PendingBody>,
    /// Their syntax, in ascending order, with their positions in `pending`.
    parsed: Vec<(Id<Stmt>, usize)>,
}

/// What is known of the items so far.
#[derive(Clone)]
pub(crate) struct Progress {
    /// Covers the tokens before `digested`, but for those of pending bodies.
    context: Digest,
    digested: usize,
    /// Each with whether it was skipped.
    inert: Vec<(InertBody, bool)>,
}

struct PendingBody {
    body: InertBody,
    /// Of the tokens between the last body and this one.
    before: Digest,
    is_skipped: bool,
    is_inert: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct InertBody {
    /// Its position among all bodies.
    pub number: usize,
    pub context: Digest,
    pub tokens: Digest,
    pub is_reached: bool,
}

/// What a compile's result depends on: its tokens, without the inert bodies that nothing reaches.
pub struct Fingerprint<'t> {
    pub digest: Digest,
    /// The runs of tokens that count.
    kept: Vec<&'t [Token]>,
}

impl InertBody {
    pub fn key(&self) -> Digest {
        self.context.then(self.tokens)
    }
}

impl Transcript {
    /// Runs the preprocessor to its end. `None` after an error, or if the tokens are too many to keep.
    pub fn new<T>(
        reuse: Reuse<T>,
        preprocessor: &mut Preprocessor,
        symbols: &mut Symbols,
        diagnostics: &mut Diagnostics,
    ) -> Option<(Self, Option<Start<T>>)> {
        let (mut input, cx) = (Input::new(), &mut Context { symbols, diagnostics });
        let start = reuse.preambles.read(reuse.settings, &mut input, preprocessor, cx).ok()?;
        input.read(preprocessor, cx).ok()?;
        // Without pragmas, a warning that the options hide is as good as none.
        let (Input { stream, codes, survey, .. }, has_pragmas) = (input, diagnostics.has_pragmas());
        let settings = reuse.settings.with([u8::from(has_pragmas)]);
        let transcript = Self {
            known: reuse.known,
            outline: Outline::new(survey, stream.tokens(), symbols, reuse.roots),
            stream,
            codes,
            settings,
            progress: Progress { context: settings, digested: 0, inert: Vec::new() },
            first_skippable: 0,
            pending: Vec::new(),
            parsed: Vec::new(),
        };
        Some((transcript, start.filter(|start| start.has_pragmas() == has_pragmas)))
    }

    /// Has every body before this token read, since other compiles may reach it.
    pub fn read_all_before(&mut self, position: usize) {
        self.first_skippable = position;
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Goes on where another compile has come to. Tells where the batch with the token at `position` starts.
    pub(crate) fn resume(&mut self, progress: Progress, position: usize) -> usize {
        self.progress = progress;
        self.stream.seek(position)
    }

    /// Stands in for [`Preprocessor::fill`].
    pub(crate) fn fill(&mut self, tokens: &mut Vec<Token>, diagnostics: &mut Diagnostics) {
        self.stream.fill(tokens, diagnostics);
    }

    /// Takes the body of a function outside any struct, by its first token.
    pub(crate) fn offer_function(&mut self, start: usize) {
        if let Some(number) = self.outline.find(start) {
            self.offer([start].into_iter(), self.outline.bodies[number].tokens.end);
        }
    }

    /// Takes the bodies of a declaration that ends before the token `end`, by their first tokens and in order.
    pub(crate) fn offer(&mut self, starts: impl Iterator<Item = usize>, end: usize) {
        if !self.pending.is_empty() {
            return;
        }
        let mut context = self.progress.context;
        for number in starts.filter_map(|start| self.outline.find(start)) {
            let range = self.outline.bodies[number].tokens.clone();
            if self.progress.digested <= range.start && range.end <= end {
                let (before, tokens) = (self.digest(self.progress.digested..range.start), self.digest(range.clone()));
                let body = InertBody { number, context: context.then(before), tokens, is_reached: false };
                (context, self.progress.digested) = (body.key(), range.end);
                self.pending.push(PendingBody { body, before, is_skipped: false, is_inert: false });
            }
        }
        if self.pending.is_empty() {
            return;
        }
        // A method sees the members after it.
        let mut after = self.digest(self.progress.digested..end);
        for PendingBody { body, before, is_skipped, .. } in self.pending.iter_mut().rev() {
            body.context = body.context.then(after);
            let outlined = &self.outline.bodies[body.number];
            *is_skipped = !outlined.may_be_reached
                && outlined.tokens.start >= self.first_skippable
                && self.known.contains(body.key());
            after = after.then(body.tokens).then(*before);
        }
    }

    fn digest(&self, tokens: Range<usize>) -> Digest {
        Digest::of(self.codes[tokens].as_flattened())
    }

    fn tokens_of(&self, body: &InertBody) -> Range<usize> {
        self.outline.bodies[body.number].tokens.clone()
    }

    /// The position among the pending bodies of the one that starts at the token `start`.
    fn find(&self, start: usize) -> Option<usize> {
        self.pending.binary_search_by_key(&start, |pending| self.tokens_of(&pending.body).start).ok()
    }

    /// Where the body that starts at the token `start` ends, if it is to be skipped.
    pub(crate) fn skip(&self, start: usize) -> Option<usize> {
        let pending = &self.pending[self.find(start)?];
        pending.is_skipped.then(|| self.tokens_of(&pending.body).end)
    }

    pub(crate) fn note_parsed(&mut self, start: usize, syntax: Id<Stmt>) {
        self.parsed.extend(self.find(start).map(|index| (syntax, index)));
    }

    /// Takes the checker's word that a body of the last item is inert. Returns its number, if it could be skipped.
    pub fn note_inert(&mut self, syntax: Id<Stmt>) -> Option<usize> {
        let found = self.parsed.binary_search_by_key(&syntax.index(), |parsed| parsed.0.index()).ok()?;
        let pending = &mut self.pending[self.parsed[found].1];
        pending.is_inert = true;
        Some(pending.body.number)
    }

    /// Adds the last item to the context, once it has been checked.
    pub(crate) fn settle(&mut self) {
        self.parsed.clear();
        for PendingBody { body, before, is_skipped, is_inert } in self.pending.drain(..) {
            self.progress.context = self.progress.context.then(before);
            if is_inert || is_skipped {
                self.progress.inert.push((body, is_skipped));
            } else {
                self.progress.context = self.progress.context.then(body.tokens);
            }
        }
    }

    /// Once all is checked. `None` if a body was skipped that `is_reached`, by its number: the compile is worthless.
    pub fn inert_bodies(&self, is_reached: impl Fn(usize) -> bool) -> Option<Vec<InertBody>> {
        let settle = |&(body, is_skipped): &(InertBody, bool)| {
            Some(InertBody { is_reached: is_reached(body.number), ..body }).filter(|it| !(it.is_reached && is_skipped))
        };
        self.progress.inert.iter().map(settle).collect()
    }

    /// Before anything is checked, the inert bodies of an `earlier` compile as they are now. `None` unless each is
    /// known to be inert still. If the fingerprint is the same too, checking would give what it gave then.
    pub fn update(&self, earlier: &[InertBody]) -> Option<Vec<InertBody>> {
        let update = |old: &InertBody| {
            let new = InertBody { tokens: self.digest(self.outline.bodies.get(old.number)?.tokens.clone()), ..*old };
            (new.tokens == old.tokens || !old.is_reached && self.known.contains(new.key())).then_some(new)
        };
        (!self.stream.has_warnings()).then(|| earlier.iter().map(update).collect())?
    }

    pub fn fingerprint(&self, inert: &[InertBody]) -> Fingerprint<'_> {
        let unreached = inert.iter().filter(|body| !body.is_reached).map(|body| self.tokens_of(body));
        let (mut digest, mut kept, mut start) = (self.settings, Vec::new(), 0);
        for gap in unreached.chain(std::iter::once(self.codes.len()..self.codes.len())) {
            digest = digest.then(self.digest(start..gap.start));
            kept.push(&self.stream.tokens()[start..gap.start]);
            start = gap.end;
        }
        Fingerprint { digest, kept }
    }
}

impl Fingerprint<'_> {
    /// The span of each token that counts. Compiles with the same digest have the same tokens in this order.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.kept.iter().copied().flatten().map(|token| token.span)
    }
}
