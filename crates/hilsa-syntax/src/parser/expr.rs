//! Operators, from the comma down to the postfix ones.

use hilsa_core::Id;
use smallvec::SmallVec;

use super::name::Place;
use super::{Grammar, NameKind, Parsed};
use crate::ast::{BinaryOp, Expr, ExprKind, List, Name, Operation, UnaryOp};
use crate::sym;
use crate::token::Kind;

impl Grammar<'_, '_> {
    /// A whole expression, commas included.
    pub(super) fn expr(&mut self) -> Parsed<Id<Expr>> {
        let first = self.assignment()?;
        let first = self.ast.push(first);
        if !self.at(Kind::Comma) {
            return Ok(first);
        }
        let mut rest = Vec::new();
        while self.at(Kind::Comma) {
            let span = self.bump().span;
            let operand = self.assignment()?;
            rest.push(Operation { op: BinaryOp::Comma, span, operand: self.ast.push(operand) });
        }
        let chain = self.chain(first, &rest);
        Ok(self.ast.push(chain))
    }

    /// An expression between brackets of any kind, where `>` compares again.
    pub(super) fn enclosed_expr(&mut self) -> Parsed<Id<Expr>> {
        self.within_angles(false, Self::expr)
    }

    /// An expression or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        if !self.at(Kind::OpenBrace) {
            return self.assignment();
        }
        let start = self.bump().span;
        let items = self.nested(|this| this.list(Kind::CloseBrace, Self::initializer))?;
        Ok(Expr { kind: ExprKind::InitList(items), span: self.span_from(start) })
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expr> {
        let target = self.conditional()?;
        let op = self.kind().compound_op();
        if op.is_none() && !self.at(Kind::Eq) {
            return Ok(target);
        }
        self.bump();
        let value = self.nested(Self::assignment)?;
        let kind = ExprKind::Assign { op, target: self.ast.push(target), value: self.ast.push(value) };
        Ok(Expr { kind, span: target.span.to(value.span) })
    }

    #[inline(always)]
    pub(super) fn conditional(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        if self.at(Kind::Question) { self.nested(|this| this.branches(condition)) } else { Ok(condition) }
    }

    fn branches(&mut self, condition: Expr) -> Parsed<Expr> {
        self.bump();
        let then = self.enclosed_expr()?;
        self.expect(Kind::Colon)?;
        let otherwise = self.assignment()?;
        let span = condition.span.to(otherwise.span);
        let (condition, otherwise) = (self.ast.push(condition), self.ast.push(otherwise));
        Ok(Expr { kind: ExprKind::Conditional { condition, then, otherwise }, span })
    }

    /// An operand, and the operators after it that bind tighter than `above`.
    #[inline(always)]
    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let first = match self.lone_operand() {
            Some(operand) => operand,
            None => self.nested(Self::unary)?,
        };
        if self.operator_above(above).is_some() { self.nested(|this| this.operations(first, above)) } else { Ok(first) }
    }

    /// Half of all operands are a name or a number that no postfix operator follows, and need no descent.
    #[inline(always)]
    fn lone_operand(&mut self) -> Option<Expr> {
        use Kind::*;
        let token = self.token();
        let kind = match self.peek(1).kind {
            OpenParen | OpenBracket | Dot | Arrow | PlusPlus | MinusMinus | Less | ColonColon => return None,
            _ if token.is_name() => ExprKind::Name(Name::plain(self.bump().symbol)),
            _ if token.kind == Number => self.number(),
            _ => return None,
        };
        Some(Expr { kind, span: token.span })
    }

    #[inline(always)]
    fn operator_above(&self, above: u8) -> Option<BinaryOp> {
        self.kind()
            .binary_op()
            .filter(|op| op.precedence() > above && !(self.in_angles && self.operator_closes_angles()))
    }

    fn operations(&mut self, first: Expr, above: u8) -> Parsed<Expr> {
        let first = self.ast.push(first);
        let mut rest = SmallVec::<[Operation; 4]>::new();
        while let Some(op) = self.operator_above(above) {
            let span = self.bump().span;
            let operand = self.binary(op.precedence())?;
            rest.push(Operation { op, span, operand: self.ast.push(operand) });
        }
        Ok(self.chain(first, &rest))
    }

    fn chain(&mut self, first: Id<Expr>, rest: &[Operation]) -> Expr {
        let kind = ExprKind::Chain { first, rest: self.ast.push_list(rest) };
        Expr { kind, span: self.span_from(self.ast[first].span) }
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.token().span;
        let op = match self.kind() {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Neg,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::PlusPlus => UnaryOp::PreIncrement,
            Kind::MinusMinus => UnaryOp::PreDecrement,
            Kind::Star | Kind::Amp => return Err(self.unsupported("pointers")),
            Kind::OpenParen => return self.cast_or_parenthesized(),
            _ if self.at_word(sym::SIZEOF) => return self.size_of(),
            _ => {
                let primary = self.primary()?;
                return self.postfix(primary);
            }
        };
        self.bump();
        let operand = self.operand()?;
        Ok(Expr { kind: ExprKind::Unary(op, operand), span: self.span_from(start) })
    }

    fn operand(&mut self) -> Parsed<Id<Expr>> {
        let operand = self.nested(Self::unary)?;
        Ok(self.ast.push(operand))
    }

    fn cast_or_parenthesized(&mut self) -> Parsed<Expr> {
        let start = self.bump().span;
        if self.at_type_operand()? || self.at_cast_to_unknown_name()? {
            let ty = self.within_angles(false, Self::type_name)?;
            self.expect(Kind::CloseParen)?;
            if self.at(Kind::OpenBrace) {
                return Err(self.unsupported("compound literals"));
            }
            let kind = ExprKind::Cast { ty, value: self.operand()? };
            return Ok(Expr { kind, span: self.span_from(start) });
        }
        let inner = self.enclosed_expr()?;
        let span = start.to(self.expect(Kind::CloseParen)?);
        self.postfix(Expr { kind: ExprKind::Paren(inner), span })
    }

    /// `(name) x` can only be a cast, whatever `name` turns out to be.
    fn at_cast_to_unknown_name(&mut self) -> Parsed<bool> {
        if !self.at_name() {
            return Ok(false);
        }
        let parsed = self.peek_name()?;
        let starts_operand =
            |kind| matches!(kind, Kind::Word | Kind::Number | Kind::OpenParen | Kind::Bang | Kind::Tilde);
        Ok(self.token_at(parsed.end).kind == Kind::CloseParen
            && starts_operand(self.token_at(parsed.end + 1).kind)
            && self.meaning(parsed.name) == NameKind::Unknown)
    }

    fn size_of(&mut self) -> Parsed<Expr> {
        let start = self.bump().span;
        let open = self.state.at;
        let kind = if self.eat(Kind::OpenParen) && self.at_type_operand()? {
            let ty = self.within_angles(false, Self::type_name)?;
            self.expect(Kind::CloseParen)?;
            ExprKind::SizeOfType(ty)
        } else {
            self.state.at = open;
            let operand = self.operand()?;
            ExprKind::SizeOfValue(if let ExprKind::Paren(inner) = self.ast[operand].kind { inner } else { operand })
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    #[inline(always)]
    fn postfix(&mut self, mut expr: Expr) -> Parsed<Expr> {
        loop {
            let kind = match self.kind() {
                Kind::OpenParen => ExprKind::Call { callee: self.ast.push(expr), args: self.arguments()? },
                Kind::Dot => ExprKind::Member { base: self.ast.push(expr), name: self.member_name()? },
                Kind::OpenBracket => {
                    self.bump();
                    let index = self.enclosed_expr()?;
                    self.expect(Kind::CloseBracket)?;
                    ExprKind::Index { base: self.ast.push(expr), index }
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let op = if self.bump().kind == Kind::PlusPlus {
                        UnaryOp::PostIncrement
                    } else {
                        UnaryOp::PostDecrement
                    };
                    ExprKind::Unary(op, self.ast.push(expr))
                }
                Kind::Arrow => return Err(self.unsupported("pointers, and no `->`")),
                _ => return Ok(expr),
            };
            expr = Expr { kind, span: self.span_from(expr.span) };
            self.deepen()?;
        }
    }

    fn member_name(&mut self) -> Parsed<Name> {
        self.bump();
        Ok(self.name(Place::Member)?.name)
    }

    /// `(a, b)`.
    pub(super) fn arguments(&mut self) -> Parsed<List<Expr>> {
        self.expect(Kind::OpenParen)?;
        self.within_angles(false, |this| this.list(Kind::CloseParen, Self::assignment))
    }
}
