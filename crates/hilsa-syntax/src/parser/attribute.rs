//! `[attribute]`, `[[namespace::attribute]]` and `__attribute__((attribute))`.

use smallvec::SmallVec;

use super::{Grammar, Parsed};
use crate::ast::{Attribute, Expr, ExprKind, List};
use crate::token::Kind;
use crate::{Symbol, sym};

impl Grammar<'_, '_> {
    pub(super) fn at_double_bracket(&self) -> bool {
        self.at(Kind::OpenBracket) && self.peek(1).kind == Kind::OpenBracket
    }

    pub(super) fn at_gnu_attribute(&self) -> bool {
        self.at(Kind::Word) && self.token().symbol == sym::GNU_ATTRIBUTE
    }

    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<List<Attribute>> {
        if self.at(Kind::OpenBracket) || self.at_gnu_attribute() {
            self.more_attributes(List::EMPTY)
        } else {
            Ok(List::EMPTY)
        }
    }

    /// `earlier`, followed by the attributes that stand here.
    pub(super) fn more_attributes(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        let mut attributes = SmallVec::<[Attribute; 4]>::from_slice(self.ast.slice(earlier));
        while self.at(Kind::OpenBracket) || self.at_gnu_attribute() {
            let (double_brackets, close) = if self.bump().kind == Kind::OpenBracket {
                (self.eat(Kind::OpenBracket), Kind::CloseBracket)
            } else {
                self.expect(Kind::OpenParen)?;
                self.expect(Kind::OpenParen)?;
                (true, Kind::CloseParen)
            };
            while !self.at(close) {
                attributes.push(self.attribute(double_brackets)?);
                if !(double_brackets && self.eat(Kind::Comma)) {
                    break;
                }
            }
            for _ in 0..=u8::from(double_brackets) {
                self.expect(close)?;
            }
        }
        Ok(self.ast.push_list(&attributes))
    }

    /// The position after any attributes that start at `position`.
    pub(super) fn skip_attributes(&mut self, mut position: usize) -> usize {
        let mut depth = 0usize;
        loop {
            match self.token_at(position).kind {
                Kind::OpenBracket => depth += 1,
                Kind::CloseBracket if depth > 0 => depth -= 1,
                Kind::End | Kind::Semicolon => return position,
                _ if depth == 0 => return position,
                _ => {}
            }
            position += 1;
        }
    }

    fn attribute(&mut self, double_brackets: bool) -> Parsed<Attribute> {
        let start = self.token().span;
        let first = self.attribute_word()?;
        let second = self.eat(Kind::ColonColon).then(|| self.attribute_word()).transpose()?;
        let (namespace, name) = second.map_or((None, first), |second| (Some(first), second));
        let args = match self.kind() {
            Kind::OpenParen if name == sym::CONTAINED_TYPE => self.type_arguments()?,
            Kind::OpenParen if name == sym::AVAILABILITY => self.arguments()?,
            // Another compiler's attribute may take any tokens.
            Kind::OpenParen if !matches!(namespace, None | Some(sym::VK | sym::HLSL | sym::DX)) => {
                self.skip_group(Kind::OpenParen, Kind::CloseParen).map(|()| List::EMPTY)?
            }
            Kind::OpenParen => self.arguments()?,
            _ => List::EMPTY,
        };
        Ok(Attribute { namespace, name, args, span: self.span_from(start), double_brackets })
    }

    fn attribute_word(&mut self) -> Parsed<Symbol> {
        if self.at(Kind::Word) { Ok(self.bump().symbol) } else { Err(self.expected("the name of an attribute")) }
    }

    fn type_arguments(&mut self) -> Parsed<List<Expr>> {
        self.bump();
        self.list(Kind::CloseParen, |this| {
            let ty = this.nested(Self::type_name)?;
            Ok(Expr { kind: ExprKind::Type(ty), span: this.ast[ty].span })
        })
    }
}
