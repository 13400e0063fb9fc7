//! Moving through tokens, and reporting what was expected.

use hilsa_core::{Code, Diagnostic, LanguageVersion, Reported, Span};
use smallvec::SmallVec;

use super::{Grammar, Parsed};
use crate::ast::{Ident, List, Node};
use crate::preprocess::Context;
use crate::token::{Flags, Kind, Token};
use crate::{Symbol, limits};

/// So many tokens after the current one are always at hand.
const LOOKAHEAD: usize = 3;

#[derive(Default)]
pub(super) struct Cursor {
    /// The tokens of the current declaration, and some after it.
    pub tokens: Vec<Token>,
    pub at: usize,
    /// How many tokens came before all of these.
    pub forgotten: usize,
    /// A copy of the token at `at`, which is looked at far more often than it changes.
    current: Token,
    /// Where the token before it ends, and with it any node that is finished now.
    taken_end: u32,
}

impl Grammar<'_, '_> {
    #[inline]
    pub(super) fn token(&self) -> Token {
        self.cursor.current
    }

    #[inline]
    pub(super) fn kind(&self) -> Kind {
        self.cursor.current.kind
    }

    #[inline]
    pub(super) fn peek(&self, distance: usize) -> Token {
        debug_assert!(distance <= LOOKAHEAD);
        self.cursor.tokens[self.cursor.at + distance]
    }

    /// The token at any position in the current declaration.
    #[inline]
    pub(super) fn token_at(&mut self, position: usize) -> Token {
        match self.cursor.tokens.get(position + LOOKAHEAD) {
            Some(_) => self.cursor.tokens[position],
            None => self.fetch(position),
        }
    }

    #[cold]
    fn fetch(&mut self, position: usize) -> Token {
        while self.cursor.tokens.len() <= position + LOOKAHEAD {
            if self.state.has_stopped {
                self.cursor.tokens.push(Token::default());
            } else if let Some(transcript) = &mut self.transcript {
                transcript.fill(&mut self.cursor.tokens, self.diagnostics);
            } else {
                let mut cx = Context { symbols: &mut self.ast.symbols, diagnostics: self.diagnostics };
                self.preprocessor.fill(&mut self.cursor.tokens, &mut cx);
            }
        }
        self.cursor.tokens[position]
    }

    /// Forgets the tokens of earlier declarations.
    pub(super) fn start_declaration(&mut self) {
        if self.cursor.at > self.cursor.tokens.len() * 3 / 4 {
            self.cursor.tokens.drain(..self.cursor.at);
            self.cursor.forgotten += std::mem::take(&mut self.cursor.at);
        }
        (self.name_ahead, self.last_error) = (None, None);
        (self.item_start, self.settled_exprs) = (self.cursor.at, self.ast.expr_count());
        if self.diagnostics.is_full() {
            self.stop();
        }
        self.seek(self.cursor.at);
    }

    /// Makes the token at any position in the current declaration the current one.
    #[inline]
    pub(super) fn seek(&mut self, position: usize) {
        (self.cursor.current, self.cursor.at) = (self.token_at(position), position);
        self.cursor.taken_end = self.previous_span().end;
    }

    /// Replaces the current token.
    pub(super) fn rewrite(&mut self, token: Token) {
        (self.cursor.current, self.cursor.tokens[self.cursor.at]) = (token, token);
    }

    /// Takes the current token. `End` follows `End` for ever, so loops must stop at it.
    #[inline(always)]
    pub(super) fn bump(&mut self) -> Token {
        let (token, next) = (self.token(), self.cursor.at + 1);
        (self.cursor.current, self.cursor.at, self.cursor.taken_end) = (self.token_at(next), next, token.span.end);
        token
    }

    #[inline]
    pub(super) fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    #[inline]
    pub(super) fn at_word(&self, word: Symbol) -> bool {
        self.token().symbol == word
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        self.at(kind).then(|| self.bump()).is_some()
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: Symbol) -> bool {
        self.at_word(word).then(|| self.bump()).is_some()
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, kind: Kind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.bump().span) } else { Err(self.expected_punctuation(kind)) }
    }

    /// A `;` that is missing at the end of a line or block is reported, and parsing goes on as if it were there.
    #[inline(always)]
    pub(super) fn expect_semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    fn missing_semicolon(&mut self) -> Parsed<()> {
        let token = self.token();
        if !token.flags.contains(Flags::STARTS_LINE) && !matches!(token.kind, Kind::CloseBrace | Kind::End) {
            return Err(self.expected("`;`"));
        }
        let end = self.previous_span().end;
        self.syntax_error(Diagnostic::error(Code::Syntax, Span { start: end, end }, "expected `;`"));
        Ok(())
    }

    /// A `}` that is missing at the end of the input is reported, and what it would close is kept.
    pub(super) fn close_brace(&mut self, open: Span) {
        if !self.eat(Kind::CloseBrace) {
            let error =
                Diagnostic::error(Code::Syntax, self.last_real_span(), "expected `}`, found the end of the file");
            self.syntax_error(error.related(open, "to close this `{`"));
        }
    }

    pub(super) fn ident(&mut self, what: &str) -> Parsed<Ident> {
        if !self.token().is_name() {
            return Err(self.expected(what));
        }
        let Token { symbol, span, .. } = self.bump();
        Ok(Ident { symbol, span })
    }

    #[inline]
    pub(super) fn previous_span(&self) -> Span {
        self.cursor.tokens[self.cursor.at.saturating_sub(1)].span
    }

    /// From `start` to the last token taken.
    #[inline]
    pub(super) fn span_from(&self, start: Span) -> Span {
        start.to(Span { end: self.cursor.taken_end, ..start })
    }

    pub(super) fn version(&self) -> LanguageVersion {
        self.preprocessor.dialect.version
    }

    /// Reports that `what` came with HLSL 2021, if an earlier version is being compiled.
    pub(super) fn require_2021(&mut self, span: Span, what: &str) {
        if self.version() < LanguageVersion::V2021 {
            let error =
                Diagnostic::error(Code::LanguageVersion, span, format!("{what} are not available before HLSL 2021"));
            self.diagnostics.fail(error.help("compile with `-HV 2021`"));
        }
    }

    pub(super) fn list<T: Node>(&mut self, close: Kind, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<List<T>> {
        let mut items = SmallVec::<[T; 4]>::new();
        self.separated(close, &mut items, item)?;
        Ok(self.ast.push_list(&items))
    }

    /// Parses `item`s with commas between them, and then `close`.
    #[inline(always)]
    pub(super) fn separated<T, const N: usize>(
        &mut self,
        close: Kind,
        items: &mut SmallVec<[T; N]>,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<()> {
        while !(self.at(close) && (items.is_empty() || close == Kind::CloseBrace)) {
            items.push(item(self)?);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close).map(drop)
    }

    /// Runs `parse` one level deeper.
    #[inline]
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.enter_nesting()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    /// Counts a level of the tree that a loop builds. The [`Self::nested`] around the loop takes it back.
    #[inline]
    pub(super) fn enter_nesting(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn too_deep(&mut self) -> Reported {
        let message = format!("nesting exceeds the limit of {} levels", limits::NESTING);
        let reported = self.syntax_error(Diagnostic::error(Code::NestingLimit, self.token().span, message));
        self.stop();
        reported
    }

    fn stop(&mut self) {
        self.state.has_stopped = true;
        (self.cursor.current, self.cursor.taken_end) = Default::default();
        self.cursor.tokens.fill(Token::default());
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.state.has_stopped
            || self.at(Kind::End) && (self.state.has_failed_at_end || self.preprocessor.has_stopped())
    }

    #[cold]
    pub(super) fn syntax_error(&mut self, diagnostic: Diagnostic) -> Reported {
        let earlier = self.last_error.filter(|&(at, _)| at == self.cursor.at);
        let cause = self.diagnostics.check().err().filter(|_| self.has_stopped());
        let reported = cause.or(earlier.map(|error| error.1)).unwrap_or_else(|| self.diagnostics.fail(diagnostic));
        self.last_error = Some((self.cursor.at, reported));
        self.state.has_failed_at_end |= self.at(Kind::End);
        if self.diagnostics.is_full() {
            self.stop();
        }
        reported
    }

    /// Reports a construct of C++ that starts at the current token.
    #[cold]
    pub(super) fn unsupported(&mut self, what: &str) -> Reported {
        self.syntax_error(Diagnostic::error(Code::NotInHlsl, self.token().span, format!("HLSL has no {what}")))
    }

    #[cold]
    pub(super) fn expected_punctuation(&mut self, kind: Kind) -> Reported {
        self.expected(&format!("`{}`", kind.punctuation().unwrap_or_default()))
    }

    #[cold]
    pub(super) fn expected(&mut self, what: &str) -> Reported {
        let token = self.token();
        let text: String = token.spelling(&self.ast.symbols).chars().take(40).collect();
        let message = match token.kind {
            Kind::End => format!("expected {what}, found the end of the file"),
            Kind::Invalid if text.starts_with(['"', '\'']) => "this literal has no closing quote".to_owned(),
            Kind::Invalid => format!("unexpected character `{}`", text.escape_default()),
            Kind::Word if token.symbol.is_reserved() => format!("`{text}` is a reserved word in HLSL"),
            Kind::Word if token.symbol.is_keyword() => format!("expected {what}, found the keyword `{text}`"),
            _ => format!("expected {what}, found `{text}`"),
        };
        let span = if token.kind == Kind::End { self.last_real_span() } else { token.span };
        self.syntax_error(Diagnostic::error(Code::Syntax, span, message))
    }

    fn last_real_span(&self) -> Span {
        let mut before = self.cursor.tokens[..self.cursor.at].iter();
        before.rfind(|token| token.kind != Kind::End).map_or(self.token().span, |token| token.span)
    }

    pub(super) fn skip_braces(&mut self) -> Parsed<()> {
        self.skip_group(Kind::OpenBrace, Kind::CloseBrace)
    }

    /// Passes over `open` and everything up to the `close` that matches it.
    pub(super) fn skip_group(&mut self, open: Kind, close: Kind) -> Parsed<()> {
        let mut depth = 0;
        loop {
            let is_last = |token: &Token| {
                depth += i32::from(token.kind == open) - i32::from(token.kind == close);
                depth <= 0 || token.kind == Kind::End
            };
            let rest = &self.cursor.tokens[self.cursor.at..];
            let last = rest.iter().position(is_last);
            self.seek(self.cursor.at + last.unwrap_or(rest.len()));
            if last.is_some() {
                return self.expect(close).map(drop);
            }
        }
    }
}
