//! Literals, names and the other expressions that operators are applied to.

use hilsa_core::{Code, Diagnostic, Id, Span};

use super::name::Place;
use super::{Grammar, Parsed};
use crate::ast::{Expr, ExprKind, List, Modifiers, Name, Type, TypeKind, TypeTrait};
use crate::token::{Kind, Token};
use crate::{Symbol, literal, sym, warnings};

impl Grammar<'_, '_> {
    #[inline(always)]
    pub(super) fn primary(&mut self) -> Parsed<Id<Expr>> {
        let token = self.token();
        if token.is_name() && !self.at_decltype() && !self.at_declaration_on_new_line() {
            let name = self.name(Place::Expr)?.name;
            Ok(self.node(ExprKind::Name(name), token.span))
        } else if token.kind == Kind::Number {
            Ok(self.number())
        } else {
            self.rare_primary(token).map(|kind| self.node(kind, token.span))
        }
    }

    #[inline(never)]
    fn rare_primary(&mut self, token: Token) -> Parsed<ExprKind> {
        Ok(match (token.kind, token.symbol) {
            (Kind::ColonColon, _) | (_, sym::OPERATOR) => ExprKind::Name(self.name(Place::Expr)?.name),
            (Kind::String, _) => ExprKind::String(self.string()?),
            (Kind::Char, _) => {
                self.bump();
                let value = literal::character(&self.ast[token.symbol]);
                value
                    .map_err(|message| self.diagnostics.error(Code::InvalidLiteral, token.span, message))
                    .map_or(ExprKind::Error, ExprKind::Char)
            }
            (_, sym::TRUE | sym::FALSE) => ExprKind::Bool(self.bump().symbol == sym::TRUE),
            (_, sym::THIS) => {
                self.bump();
                ExprKind::This
            }
            (_, sym::IS_INTANGIBLE) => self.type_trait(TypeTrait::IsIntangible, 1)?,
            (_, sym::IS_TYPED_ELEMENT) => self.type_trait(TypeTrait::IsTypedResourceElementCompatible, 1)?,
            (_, sym::IS_LAYOUT_COMPATIBLE) => self.type_trait(TypeTrait::IsScalarizedLayoutCompatible, 2)?,

            (_, sym::UNSIGNED | sym::TYPENAME | sym::DECLTYPE | sym::GNU_DECLTYPE) => self.construction()?,
            (Kind::OpenBrace, _) => {
                let error =
                    Diagnostic::error(Code::Syntax, token.span, "a list in braces can only initialise a variable");
                return Err(self.syntax_error(error));
            }
            _ => self.missing("an expression").map(|()| ExprKind::Error)?,
        })
    }

    pub(super) fn number(&mut self) -> Id<Expr> {
        let Token { symbol, span, .. } = self.bump();
        match literal::plain_number(self.ast.symbols.bytes(symbol)) {
            Some(kind) => self.ast.push(Expr { kind, span }),
            None => self.any_number(symbol, span),
        }
    }

    #[inline(never)]
    fn any_number(&mut self, symbol: Symbol, span: Span) -> Id<Expr> {
        let text = &self.ast[symbol];
        let fault = match literal::number(text) {
            Ok(ExprKind::Float { .. }) if is_16_bit(text) && !self.preprocessor.dialect.native_16bit => {
                "the suffix `f16` needs `-enable-16bit-types`".to_owned()
            }
            Ok(kind) => {
                if matches!(kind, ExprKind::Float { value, .. } if value.is_infinite() && !text.contains('#')) {
                    self.diagnostics.warn(warnings::LITERAL_RANGE, span, "this literal is too large, and is infinite");
                }
                return self.ast.push(Expr { kind, span });
            }
            Err(message) => message,
        };
        self.diagnostics.error(Code::InvalidLiteral, span, fault);
        self.ast.push(Expr { kind: ExprKind::Error, span })
    }

    /// One or more string literals, joined.
    pub(super) fn string(&mut self) -> Parsed<Symbol> {
        if !self.at(Kind::String) {
            return Err(self.expected("a string"));
        }
        let mut text = String::new();
        while self.at(Kind::String) {
            let token = self.bump();
            match literal::unescape(&self.ast[token.symbol], &mut text) {
                Some(literal::BadEscape::Unknown(escape)) => {
                    self.diagnostics.warn(warnings::UNKNOWN_ESCAPE, token.span, format!("unknown escape `\\{escape}`"));
                }
                Some(literal::BadEscape::OutOfRange) => {
                    _ = self.diagnostics.error(Code::InvalidLiteral, token.span, "an escape's code must fit a byte")
                }
                None => {}
            }
        }
        Ok(self.ast.symbols.intern(&text))
    }

    fn type_trait(&mut self, which: TypeTrait, arity: usize) -> Parsed<ExprKind> {
        let Token { symbol, span, .. } = self.bump();
        self.expect(Kind::OpenParen)?;
        let types = self.list(Kind::CloseParen, |this| this.type_name().map(|ty| this.ast[ty]))?;
        if types.len() == arity {
            return Ok(ExprKind::Trait(which, types));
        }
        let wanted = if arity == 1 { "one type" } else { "two types" };
        self.diagnostics.error(Code::Syntax, span, format!("`{}` takes {wanted}", &self.ast[symbol]));
        Ok(ExprKind::Error)
    }

    /// `unsigned(x)`, `typename A::B(x)`, `decltype(a)(x)` or `decltype(a)::name`.
    fn construction(&mut self) -> Parsed<ExprKind> {
        let first = self.token();
        let modifiers = if self.eat_word(sym::UNSIGNED) { Modifiers::UNSIGNED } else { Modifiers::empty() };
        let kind = if self.at(Kind::OpenParen) { TypeKind::Named(Name::plain(sym::INT)) } else { self.simple_type()? };
        if let (sym::DECLTYPE | sym::GNU_DECLTYPE, TypeKind::Named(name)) = (first.symbol, kind) {
            return Ok(ExprKind::Name(name));
        }
        let (span, pack_matrix) = (self.span_from(first.span), first.pack_matrix());
        let ty = self.ast.push(Type { kind, span, modifiers, attributes: List::EMPTY, pack_matrix });
        Ok(ExprKind::Construct { ty, args: self.arguments()? })
    }
}

fn is_16_bit(float: &str) -> bool {
    matches!(float.as_bytes(), [.., b'f' | b'F', b'1', b'6'])
}
