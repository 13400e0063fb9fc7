//! The syntax of Direct3D's old effects framework, which is passed over with a warning.

use hilsa_core::Span;

use super::{Grammar, NameKind, Parsed};
use crate::ast::{Type, TypeKind};
use crate::token::Kind;
use crate::{sym, warnings};

impl Grammar<'_, '_> {
    fn warn_of_effect(&mut self, span: Span, what: &str) {
        self.diagnostics.warn(warnings::EFFECTS_SYNTAX, span, format!("{what} is effect syntax, and is ignored"));
    }

    pub(super) fn at_technique(&self) -> bool {
        let has_body =
            self.peek(1).kind == Kind::OpenBrace || matches!(self.peek(2).kind, Kind::OpenBrace | Kind::Less);
        match self.token().symbol {
            sym::TECHNIQUE => true,
            sym::TECHNIQUE10 | sym::TECHNIQUE11 | sym::CAPITAL_TECHNIQUE => has_body,
            _ => false,
        }
    }

    pub(super) fn skip_technique(&mut self) -> Parsed<()> {
        self.warn_of_effect(self.token().span, "a technique");
        while !matches!(self.kind(), Kind::OpenBrace | Kind::End) {
            self.bump();
        }
        self.skip_braces()
    }

    /// `< type name = value; .. >` after a declarator, if there is one.
    #[inline]
    pub(super) fn skip_effect_annotations(&mut self) -> Parsed<()> {
        if self.at(Kind::Less) { self.skip_angles() } else { Ok(()) }
    }

    #[cold]
    fn skip_angles(&mut self) -> Parsed<()> {
        self.warn_of_effect(self.token().span, "an annotation in `< >`");
        loop {
            if self.at(Kind::End) {
                return Err(self.expected("`>`"));
            }
            let may_close = matches!(self.bump().kind, Kind::Less | Kind::Semicolon);
            if may_close && self.eat(Kind::Greater) {
                return Ok(());
            }
        }
    }

    /// `{ state = value; .. }` or `= sampler_state { .. }` after a declarator, if there is one.
    pub(super) fn skip_state_block(&mut self) -> Parsed<()> {
        if self.at(Kind::Eq) && self.peek(1).symbol == sym::SAMPLER_STATE {
            self.bump();
            self.bump();
            if !self.at(Kind::OpenBrace) {
                return Err(self.expected("`{`"));
            }
        } else if !self.at(Kind::OpenBrace) {
            return Ok(());
        }
        self.warn_of_effect(self.token().span, "a state block (an initialiser needs `=`)");
        self.skip_braces()
    }

    /// `= compile ps_2_0 f()` after a shader object, if it is there.
    pub(super) fn skip_compile(&mut self) -> Parsed<()> {
        if !(self.at(Kind::Eq) && &self.ast[self.peek(1).symbol] == "compile") {
            return Ok(());
        }
        while !matches!(self.kind(), Kind::OpenParen | Kind::Semicolon | Kind::End) {
            self.bump();
        }
        if self.at(Kind::OpenParen) {
            self.skip_group(Kind::OpenParen, Kind::CloseParen)
        } else {
            Err(self.expected("`(`"))
        }
    }

    /// Whether `ty` is a type such as `BlendState`, whose variables are dropped. Warns if so.
    pub(super) fn is_effect_object(&mut self, ty: Type) -> bool {
        let TypeKind::Named(name) = ty.kind else { return false };
        let is_effect = name.symbol.is_effect_type() && name.args.is_none() && self.meaning(name) == NameKind::Unknown;
        if is_effect {
            self.warn_of_effect(ty.span, &format!("a `{}` object", &self.ast[name.symbol]));
        }
        is_effect
    }
}
