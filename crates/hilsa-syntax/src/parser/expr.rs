//! Operators, from the comma down to the postfix ones.

use hilsa_core::{Id, Span};
use smallvec::SmallVec;

use super::name::Place;
use super::{Grammar, NameKind, Parsed};
use crate::ast::{BinaryOp, Expr, ExprKind, List, Name, Operation, UnaryOp};
use crate::sym;
use crate::token::Kind;

impl Grammar<'_, '_> {
    /// Adds an expression that reaches from `start` to the last token taken.
    #[inline(always)]
    pub(super) fn node(&mut self, kind: ExprKind, start: Span) -> Id<Expr> {
        self.ast.push(Expr { kind, span: self.span_from(start) })
    }

    /// A whole expression, commas included.
    #[inline]
    pub(super) fn expr(&mut self) -> Parsed<Id<Expr>> {
        let first = self.assignment()?;
        if self.at(Kind::Comma) { self.commas(first) } else { Ok(first) }
    }

    #[inline(never)]
    fn commas(&mut self, first: Id<Expr>) -> Parsed<Id<Expr>> {
        let mut rest = Vec::new();
        while self.at(Kind::Comma) {
            let span = self.bump().span;
            rest.push(Operation { op: BinaryOp::Comma, span, operand: self.assignment()? });
        }
        Ok(self.chain(first, &rest))
    }

    /// An expression between brackets of any kind, where `>` compares again.
    pub(super) fn enclosed_expr(&mut self) -> Parsed<Id<Expr>> {
        self.within_angles(false, Self::expr)
    }

    /// An expression or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<Id<Expr>> {
        if !self.at(Kind::OpenBrace) {
            return self.assignment();
        }
        let start = self.bump().span;
        let mut items = SmallVec::<[_; 8]>::new();
        self.nested(|this| this.separated(Kind::CloseBrace, &mut items, Self::initializer))?;
        let items = self.ast.gather(&items);
        Ok(self.node(ExprKind::InitList(items), start))
    }

    pub(super) fn assignment(&mut self) -> Parsed<Id<Expr>> {
        let target = self.conditional()?;
        let op = self.kind().compound_op();
        if op.is_none() && !self.at(Kind::Eq) {
            return Ok(target);
        }
        self.bump();
        let value = self.nested(Self::assignment)?;
        Ok(self.node(ExprKind::Assign { op, target, value }, self.ast[target].span))
    }

    #[inline(always)]
    pub(super) fn conditional(&mut self) -> Parsed<Id<Expr>> {
        let condition = self.binary(0)?;
        if self.at(Kind::Question) { self.nested(|this| this.branches(condition)) } else { Ok(condition) }
    }

    #[inline(never)]
    fn branches(&mut self, condition: Id<Expr>) -> Parsed<Id<Expr>> {
        self.bump();
        let then = self.enclosed_expr()?;
        self.expect(Kind::Colon)?;
        let otherwise = self.assignment()?;
        Ok(self.node(ExprKind::Conditional { condition, then, otherwise }, self.ast[condition].span))
    }

    /// An operand, and the operators after it that bind tighter than `above`.
    #[inline(always)]
    fn binary(&mut self, above: u8) -> Parsed<Id<Expr>> {
        let first = match self.lone_operand() {
            Some(operand) => operand,
            None => self.operand()?,
        };
        if self.operator_above(above).is_some() { self.nested(|this| this.operations(first, above)) } else { Ok(first) }
    }

    /// Half of all operands are a name or a number that no postfix operator follows, and need no descent.
    #[inline(always)]
    fn lone_operand(&mut self) -> Option<Id<Expr>> {
        use Kind::*;
        let token = self.token();
        match self.peek(1).kind {
            OpenParen | OpenBracket | Dot | Arrow | PlusPlus | MinusMinus | Less | ColonColon | Word => None,
            _ if token.is_name() => {
                self.bump();
                Some(self.ast.push(Expr { kind: ExprKind::Name(Name::plain(token.symbol)), span: token.span }))
            }
            _ => (token.kind == Number).then(|| self.number()),
        }
    }

    #[inline(always)]
    fn operator_above(&self, above: u8) -> Option<BinaryOp> {
        self.kind()
            .binary_op()
            .filter(|op| op.precedence() > above && !(self.in_angles && self.operator_closes_angles()))
    }

    fn operations(&mut self, first: Id<Expr>, above: u8) -> Parsed<Id<Expr>> {
        let mut rest = SmallVec::<[Operation; 4]>::new();
        while let Some(op) = self.operator_above(above) {
            let span = self.bump().span;
            rest.push(Operation { op, span, operand: self.binary(op.precedence())? });
        }
        Ok(self.chain(first, &rest))
    }

    fn chain(&mut self, first: Id<Expr>, rest: &[Operation]) -> Id<Expr> {
        let kind = ExprKind::Chain { first, rest: self.ast.push_list(rest) };
        self.node(kind, self.ast[first].span)
    }

    fn unary(&mut self) -> Parsed<Id<Expr>> {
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
                return self.postfix(primary, start);
            }
        };
        self.bump();
        let operand = self.operand()?;
        Ok(self.node(ExprKind::Unary(op, operand), start))
    }

    #[inline(always)]
    fn operand(&mut self) -> Parsed<Id<Expr>> {
        self.nested(Self::unary)
    }

    #[inline(never)]
    fn cast_or_parenthesized(&mut self) -> Parsed<Id<Expr>> {
        let start = self.bump().span;
        if self.at_type_operand()? || self.at_cast_to_unknown_name()? {
            let ty = self.within_angles(false, Self::type_name)?;
            self.expect(Kind::CloseParen)?;
            if self.at(Kind::OpenBrace) {
                return Err(self.unsupported("compound literals"));
            }
            let kind = ExprKind::Cast { ty, value: self.operand()? };
            return Ok(self.node(kind, start));
        }
        let inner = self.enclosed_expr()?;
        self.close(Kind::CloseParen)?;
        let whole = self.node(ExprKind::Paren(inner), start);
        self.postfix(whole, start)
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

    #[inline(never)]
    fn size_of(&mut self) -> Parsed<Id<Expr>> {
        let start = self.bump().span;
        let open = self.cursor.at;
        let kind = if self.eat(Kind::OpenParen) && self.at_type_operand()? {
            let ty = self.within_angles(false, Self::type_name)?;
            self.expect(Kind::CloseParen)?;
            ExprKind::SizeOfType(ty)
        } else {
            self.seek(open);
            let operand = self.operand()?;
            ExprKind::SizeOfValue(if let ExprKind::Paren(inner) = self.ast[operand].kind { inner } else { operand })
        };
        Ok(self.node(kind, start))
    }

    #[inline(always)]
    fn postfix(&mut self, mut expr: Id<Expr>, start: Span) -> Parsed<Id<Expr>> {
        loop {
            expr = match self.kind() {
                Kind::OpenParen => {
                    let args = self.arguments()?;
                    self.node(ExprKind::Call { callee: expr, args }, start)
                }
                Kind::Dot => {
                    self.bump();
                    let has_name = self.at_name() || matches!(self.token().symbol, sym::TEMPLATE | sym::OPERATOR);
                    if !has_name || self.at_declaration_on_new_line() {
                        self.missing("the name of a member")?;
                        return Ok(self.incomplete(&[expr], start));
                    }
                    let name = self.name(Place::Member)?.name;
                    self.node(ExprKind::Member { base: expr, name }, start)
                }
                Kind::OpenBracket => {
                    self.bump();
                    let index = self.enclosed_expr()?;
                    self.close(Kind::CloseBracket)?;
                    self.node(ExprKind::Index { base: expr, index }, start)
                }
                Kind::PlusPlus | Kind::MinusMinus => {
                    let increments = self.bump().kind == Kind::PlusPlus;
                    let op = if increments { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    self.node(ExprKind::Unary(op, expr), start)
                }
                Kind::Arrow => return Err(self.unsupported("pointers, and no `->`")),
                _ => return Ok(expr),
            };
            self.enter_nesting()?;
        }
    }

    /// `(a, b)`.
    pub(super) fn arguments(&mut self) -> Parsed<List<Expr>> {
        self.expect(Kind::OpenParen)?;
        self.within_angles(false, |this| {
            let mut items = SmallVec::<[_; 8]>::new();
            while if items.is_empty() { !this.at(Kind::CloseParen) } else { this.eat(Kind::Comma) } {
                items.push(this.assignment()?);
            }
            // More may be yet to come, so those that are there must not be held against the callee.
            if !this.close(Kind::CloseParen)? {
                items.push(this.node(ExprKind::Error, this.previous_span()));
            }
            Ok(this.ast.gather(&items))
        })
    }
}
