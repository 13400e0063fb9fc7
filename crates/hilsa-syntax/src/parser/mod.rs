//! A recursive-descent parser that never backtracks over more than a name.

mod annotation;
mod attribute;
mod cursor;
mod declaration;
#[cfg(test)]
mod dump;
mod effects;
mod expr;
mod function;
mod item;
mod name;
mod primary;
mod record;
mod recovery;
mod scope;
mod stmt;
mod template;
#[cfg(test)]
mod tests;
mod types;

use std::collections::VecDeque;

use hilsa_core::{Diagnostics, Id, Reported, Span};

use crate::ast::{Ast, BufferHead, Decl, Ident, Mark};
use crate::reuse::{Progress, Transcript};
use crate::{Preprocessor, Symbol, Symbols};
use cursor::Cursor;
use name::ParsedName;
use scope::Scopes;

/// One step through a file. Every `Open` is matched by a `Close`, whatever the errors.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Decl(Id<Decl>),
    /// The name of an unnamed namespace is `sym::EMPTY`. `namespace a::b {` opens two.
    OpenNamespace {
        name: Ident,
        inline: bool,
    },
    CloseNamespace,
    OpenBuffer(BufferHead),
    CloseBuffer,
}

/// What a name means, as far as the grammar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    /// A class or alias template, built-in ones such as `vector` and `Texture2D` included.
    TypeTemplate,
    /// A variable template, or functions of which at least one is a template.
    ValueTemplate,
    Value,
    /// Undeclared, a namespace, or not to be told without instantiating. The parser then goes by the tokens around it.
    Unknown,
}

impl NameKind {
    fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::TypeTemplate)
    }

    fn is_template(self) -> bool {
        matches!(self, Self::TypeTemplate | Self::ValueTemplate)
    }
}

/// Answers the parser's one question, about the names that earlier [`Item`]s declared and the built-in ones.
pub trait NameOracle {
    /// Looks up `a::b::c` from the namespace that is open, or from the outermost one if `global`.
    /// Template arguments are left out of `path`, so the primary template answers for its members.
    fn classify(&mut self, symbols: &Symbols, global: bool, path: &[Symbol]) -> NameKind;
}

/// Reads a file one [`Item`] at a time.
pub struct Parser<'p, 'f> {
    preprocessor: &'p mut Preprocessor<'f>,
    transcript: Option<&'p mut Transcript>,
    cursor: Cursor,
    state: State,
}

/// A parser that replays a transcript, between two declarations.
pub struct ParserCheckpoint {
    position: usize,
    state: State,
    progress: Progress,
}

/// What the parser keeps between items.
#[derive(Clone, Default)]
struct State {
    /// Items that have been parsed and not yet handed out.
    ready: VecDeque<Item>,
    /// For each open namespace, buffer or export block: its `{`, the item that closes it, and how many times.
    open: Vec<(Span, Item, usize)>,
    scopes: Scopes,
    /// Where the function bodies of the last item start in the tree, if they are to be released.
    transient_bodies: Option<Mark>,
    /// Set by a parameter such as `float a[]`, whose function is checked again for each length.
    keeps_bodies: bool,
    /// A limit has been passed, and the rest of the input is given up.
    has_stopped: bool,
    /// An error has been reported at the end of the input, where all that is open ends with it.
    has_failed_at_end: bool,
}

/// The parser while it reads one top-level declaration.
struct Grammar<'a, 'f> {
    /// Moved here and back, since it is read at every step.
    cursor: Cursor,
    state: &'a mut State,
    preprocessor: &'a mut Preprocessor<'f>,
    transcript: Option<&'a mut Transcript>,
    ast: &'a mut Ast,
    oracle: &'a mut dyn NameOracle,
    diagnostics: &'a mut Diagnostics,
    depth: u32,
    /// Whether `>` closes template arguments here, instead of comparing.
    in_angles: bool,
    /// A name that was read ahead, so that it need not be parsed again.
    name_ahead: Option<ParsedName>,
    /// The token of the last syntax error. A second error at the same token would only be its echo.
    last_error: Option<(usize, Reported)>,
    /// The first token of the top-level declaration.
    item_start: usize,
    /// How many expressions the tree had when the last statement began.
    settled_exprs: usize,
    /// The function's body lacks a `}`, and its open blocks end before the current statement.
    is_body_cut_off: bool,
}

type Parsed<T> = Result<T, Reported>;

impl<'p, 'f> Parser<'p, 'f> {
    pub fn new(preprocessor: &'p mut Preprocessor<'f>) -> Self {
        Self { preprocessor, transcript: None, cursor: Cursor::default(), state: State::default() }
    }

    /// Takes the tokens that `transcript` has read from `preprocessor`. A body that it skips is an empty statement.
    pub fn replaying(preprocessor: &'p mut Preprocessor<'f>, transcript: &'p mut Transcript) -> Self {
        Self { transcript: Some(transcript), ..Self::new(preprocessor) }
    }

    /// How many tokens have been parsed, if all their items have been handed out.
    pub fn position(&self) -> Option<usize> {
        self.state.ready.is_empty().then_some(self.cursor.forgotten + self.cursor.at)
    }

    pub fn checkpoint(&mut self, ast: &mut Ast) -> Option<ParserCheckpoint> {
        let position = self.position()?;
        self.finish_item(ast);
        Some(ParserCheckpoint { position, state: self.state.clone(), progress: self.transcript()?.progress().clone() })
    }

    /// Goes on from the checkpoint of a compile whose tokens up to there were the same.
    pub fn resume(&mut self, checkpoint: &ParserCheckpoint, diagnostics: &mut Diagnostics) {
        let Some(transcript) = &mut self.transcript else { return };
        self.state = checkpoint.state.clone();
        self.cursor.forgotten = transcript.resume(checkpoint.progress.clone(), checkpoint.position - 1);
        self.cursor.at = checkpoint.position - self.cursor.forgotten;
        transcript.fill(&mut self.cursor.tokens, diagnostics);
    }

    fn finish_item(&mut self, ast: &mut Ast) {
        if let Some(mark) = self.state.transient_bodies.take() {
            ast.release_bodies(mark);
        }
        if let Some(transcript) = &mut self.transcript {
            transcript.settle();
        }
    }

    pub fn transcript(&mut self) -> Option<&mut Transcript> {
        self.transcript.as_deref_mut()
    }

    /// Whether an included file was not found, so that any undeclared name may be one that it declares.
    pub fn lacks_header(&self) -> bool {
        self.preprocessor.lacks_header
    }

    /// Parses the next item into `ast`, which must be the same on every call. Syntax errors are reported and skipped.
    ///
    /// The bodies of functions and methods that are no templates, and lie in none, last only until the next call, as
    /// does the [`Decl`] of the item that holds them. Signatures and everything else stay.
    pub fn next_item(
        &mut self,
        ast: &mut Ast,
        oracle: &mut dyn NameOracle,
        diagnostics: &mut Diagnostics,
    ) -> Option<Item> {
        if self.state.ready.is_empty() {
            self.finish_item(ast);
            let mut grammar = Grammar {
                cursor: std::mem::take(&mut self.cursor),
                state: &mut self.state,
                preprocessor: self.preprocessor,
                transcript: self.transcript.as_deref_mut(),
                ast,
                oracle,
                diagnostics,
                depth: 0,
                in_angles: false,
                name_ahead: None,
                last_error: None,
                item_start: 0,
                settled_exprs: 0,
                is_body_cut_off: false,
            };
            grammar.items();
            self.cursor = grammar.cursor;
        }
        self.state.ready.pop_front()
    }
}
