//! What follows a `:` after a declarator: semantics, `register`, `packoffset` and payload access.

use hilsa_core::{Code, Diagnostic, Stage};
use smallvec::SmallVec;

use super::{Grammar, Parsed};
use crate::ast::{Annotation, AnnotationKind, Ident, List, Register};
use crate::token::Kind;
use crate::{sym, warnings};

const PAYLOAD_STAGES: [&str; 4] = ["caller", "anyhit", "closesthit", "miss"];

impl Grammar<'_, '_> {
    #[inline]
    pub(super) fn annotations(&mut self) -> Parsed<List<Annotation>> {
        if self.at(Kind::Colon) { self.some_annotations() } else { Ok(List::EMPTY) }
    }

    /// Stops at a `:` that no word follows, which may start a bit-field's width.
    #[inline(never)]
    fn some_annotations(&mut self) -> Parsed<List<Annotation>> {
        let mut annotations = SmallVec::<[Annotation; 2]>::new();
        while self.at(Kind::Colon) && self.peek(1).kind == Kind::Word && self.peek(1).symbol != sym::SIZEOF {
            self.bump();
            let start = self.token().span;
            let kind = match (self.token().symbol, self.peek(1).kind) {
                (sym::REGISTER, _) => self.parenthesized(Self::register)?,
                (sym::PACKOFFSET, _) => self.parenthesized(Self::pack_offset)?,
                (sym::READ | sym::WRITE, Kind::OpenParen) => Some(self.payload_access()?),
                (_, Kind::OpenParen) => {
                    let error = Diagnostic::error(Code::Syntax, start, "a semantic takes no arguments");
                    return Err(self.syntax_error(error.help("`register(..)` and `packoffset(..)` do")));
                }
                _ => Some(AnnotationKind::Semantic(self.ident("a semantic")?.symbol)),
            };
            annotations.extend(kind.map(|kind| Annotation { kind, span: self.span_from(start) }));
        }
        Ok(self.ast.push_list(&annotations))
    }

    /// `keyword(..)`. A fault between the parentheses loses the annotation, not the declaration.
    fn parenthesized(&mut self, parse: fn(&mut Self) -> Parsed<AnnotationKind>) -> Parsed<Option<AnnotationKind>> {
        self.bump();
        self.expect(Kind::OpenParen)?;
        let kind = parse(self).ok();
        while kind.is_none() && !matches!(self.kind(), Kind::CloseParen | Kind::Semicolon | Kind::End) {
            self.bump();
        }
        self.expect(Kind::CloseParen).map(|_| kind)
    }

    /// An identifier, as `read` understands its text.
    fn coded<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Result<T, String>) -> Parsed<T> {
        let Ident { symbol, span } = self.ident(what)?;
        read(&self.ast[symbol]).map_err(|message| self.diagnostics.error(Code::Syntax, span, message))
    }

    /// Like `coded`, for a letter and a number.
    fn numbered<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Result<T, String>) -> Parsed<T> {
        let token = self.token();
        let value = self.coded(what, read)?;
        if let letter = &self.ast[token.symbol]
            && letter.len() == 1
        {
            let message = format!("`{letter}` has no number; write `{letter}0`");
            self.diagnostics.warn(warnings::MISSING_NUMBER, token.span, message);
        }
        Ok(value)
    }

    fn register(&mut self) -> Parsed<AnnotationKind> {
        let mut register = Register { profile: None, slot: None, subscript: None, space: None };
        if is_profile(&self.ast[self.token().symbol]) {
            register.profile = Some(self.bump().symbol);
            self.expect(Kind::Comma)?;
        }
        if !self.ast[self.token().symbol].starts_with("space") {
            register.slot = Some(self.numbered("a register such as `t0`", slot)?);
            if self.eat(Kind::OpenBracket) {
                register.subscript = Some(self.enclosed_expr()?);
                self.expect(Kind::CloseBracket)?;
            }
        }
        if register.slot.is_none() || self.eat(Kind::Comma) {
            register.space = Some(self.coded("a space such as `space1`", space)?);
        }
        Ok(AnnotationKind::Register(register))
    }

    fn pack_offset(&mut self) -> Parsed<AnnotationKind> {
        let row = self.numbered("a row such as `c0`", |text| match text.strip_prefix(['c', 'C']) {
            Some(digits) => number(digits, text),
            None => Err(format!("`packoffset` takes a `c` register, not `{text}`")),
        })?;
        let component = self.eat(Kind::Dot).then(|| self.coded("a component", component)).transpose()?;
        Ok(AnnotationKind::PackOffset { row, component })
    }

    fn payload_access(&mut self) -> Parsed<AnnotationKind> {
        let write = self.bump().symbol == sym::WRITE;
        self.bump();
        let stages = self.list(Kind::CloseParen, |this| {
            if !PAYLOAD_STAGES.contains(&&this.ast[this.token().symbol]) {
                return Err(this.expected("`caller`, `anyhit`, `closesthit` or `miss`"));
            }
            this.ident("a stage")
        })?;
        Ok(AnnotationKind::PayloadAccess { write, stages })
    }
}

/// `ps` or `ps_5_0`.
fn is_profile(text: &str) -> bool {
    let stage = text.split('_').next();
    stage == Some("lib") || Stage::all().any(|it| it.profile_prefix() == stage)
}

fn slot(text: &str) -> Result<(char, u32), String> {
    match text.chars().next().map(|letter| letter.to_ascii_lowercase()) {
        Some(letter) if "tubsci".contains(letter) => Ok((letter, number(&text[1..], text)?)),
        _ => Err(format!("`{text}` is no register; one starts with `t`, `u`, `b`, `s`, `c` or `i`")),
    }
}

fn space(text: &str) -> Result<u32, String> {
    match text.strip_prefix("space") {
        Some(digits) if !digits.is_empty() => number(digits, text),
        _ => Err(format!("expected a space such as `space1`, found `{text}`")),
    }
}

/// A register without a number is number 0.
fn number(digits: &str, whole: &str) -> Result<u32, String> {
    if digits.is_empty() {
        return Ok(0);
    }
    digits.parse().map_err(|_| format!("`{whole}` must end in a decimal number up to {}", u32::MAX))
}

fn component(text: &str) -> Result<u8, String> {
    let position = "xyzwrgba".find(text).filter(|_| text.len() == 1);
    position.map(|at| at as u8 % 4).ok_or_else(|| format!("`{text}` is no component; use `x`, `y`, `z` or `w`"))
}
