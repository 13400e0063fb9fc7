//! Evaluates the condition of an `#if`.

use hilsa_core::{Code, Diagnostic, Span};

use super::{Context, Preprocessor};
use crate::ast::{BinaryOp, ExprKind, IntSuffix};
use crate::token::{Kind, Token};
use crate::{MacroAction, Symbols, limits, literal, sym};

impl Preprocessor<'_> {
    /// Whether the condition holds. A malformed one is reported, and does not.
    pub(super) fn condition(&mut self, line: &[Token], directive: Span, cx: &mut Context) -> bool {
        let tokens = self.expand_condition(line, directive, cx);
        let mut evaluator = Evaluator { tokens: &tokens, symbols: cx.symbols, depth: 0 };
        let value = evaluator.conditional(true).and_then(|value| evaluator.expect(Kind::End).map(|()| value));
        match value {
            _ if self.has_stopped() => true,
            Ok(value) => value.bits != 0,
            Err(fault) => {
                cx.diagnostics.fail(*fault);
                false
            }
        }
    }

    /// Expands macros and answers each `defined`. The result ends in `End`.
    fn expand_condition(&mut self, line: &[Token], directive: Span, cx: &mut Context) -> Vec<Token> {
        self.replay(line, line.last().map_or(directive, |last| last.span));
        let mut tokens = Vec::with_capacity(line.len() + 1);
        loop {
            let mut token = self.next(cx);
            if token.symbol == sym::DEFINED {
                token = self.defined_operand(token, cx);
            }
            tokens.push(token);
            if token.kind == Kind::End {
                return tokens;
            }
        }
    }

    /// `true` or `false`; or `defined` itself, which the evaluator refuses, if the operand is malformed.
    fn defined_operand(&mut self, defined: Token, cx: &mut Context) -> Token {
        let mut take = |kind: Kind| {
            let token = self.next_unexpanded(cx);
            if token.kind != kind {
                self.pending.push(token);
            }
            (token.kind == kind).then_some(token)
        };
        let has_parens = take(Kind::OpenParen).is_some();
        match take(Kind::Word).filter(|_| !has_parens || take(Kind::CloseParen).is_some()) {
            Some(name) => {
                self.trace_macro(name, MacroAction::Test);
                Token { symbol: if self.macros.is_defined(name.symbol) { sym::TRUE } else { sym::FALSE }, ..defined }
            }
            None => defined,
        }
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self { bits: holds.into(), is_unsigned: false }
    }
}

type Evaluated<T> = Result<T, Box<Diagnostic>>;

fn fault(token: Token, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::InvalidIfExpression, token.span, message))
}

/// Each `counts` parameter is false inside an operand that `&&`, `||` or `?:` leaves out, where dividing by 0 is fine.
struct Evaluator<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    depth: u32,
}

impl Evaluator<'_> {
    fn bump(&mut self) -> Token {
        let token = self.tokens[0];
        self.tokens = &self.tokens[usize::from(token.kind != Kind::End)..];
        token
    }

    fn expect(&mut self, kind: Kind) -> Evaluated<()> {
        let token = self.bump();
        match kind.punctuation() {
            _ if token.kind == kind => Ok(()),
            Some(wanted) => Err(fault(token, format!("expected `{wanted}` in this condition"))),
            None => Err(fault(token, format!("expected an operator, found `{}`", token.spelling(self.symbols)))),
        }
    }

    fn nested(&mut self, evaluate: impl FnOnce(&mut Self) -> Evaluated<Value>) -> Evaluated<Value> {
        if self.depth == limits::NESTING {
            return Err(fault(self.tokens[0], format!("nesting exceeds the limit of {} levels", limits::NESTING)));
        }
        self.depth += 1;
        let value = evaluate(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, counts: bool) -> Evaluated<Value> {
        let condition = self.binary(0, counts)?;
        if self.tokens[0].kind != Kind::Question {
            return Ok(condition);
        }
        self.bump();
        let holds = condition.bits != 0;
        let then = self.nested(|this| this.conditional(counts && holds))?;
        self.expect(Kind::Colon)?;
        let otherwise = self.nested(|this| this.conditional(counts && !holds))?;
        Ok(Value { is_unsigned: then.is_unsigned || otherwise.is_unsigned, ..if holds { then } else { otherwise } })
    }

    fn binary(&mut self, above: u8, counts: bool) -> Evaluated<Value> {
        let mut left = self.unary(counts)?;
        while let Some(op) = self.tokens[0].kind.binary_op().filter(|op| op.precedence() > above) {
            let token = self.bump();
            let is_decided = op == if left.bits == 0 { BinaryOp::And } else { BinaryOp::Or };
            let right = self.binary(op.precedence(), counts && !is_decided)?;
            left = match apply(op, left, right) {
                None if counts => return Err(fault(token, "division by zero in this condition")),
                value => value.unwrap_or(left),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, counts: bool) -> Evaluated<Value> {
        let token = self.bump();
        let text = token.spelling(self.symbols);
        match token.kind {
            Kind::Plus | Kind::Minus | Kind::Tilde | Kind::Bang => {
                let value = self.nested(|this| this.unary(counts))?;
                Ok(match token.kind {
                    Kind::Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Kind::Tilde => Value { bits: !value.bits, ..value },
                    Kind::Bang => (value.bits == 0).into(),
                    _ => value,
                })
            }
            Kind::OpenParen => {
                let value = self.nested(|this| this.conditional(counts))?;
                self.expect(Kind::CloseParen).map(|()| value)
            }
            Kind::Number => match literal::number(text).map_err(|message| fault(token, message))? {
                ExprKind::Int { value, suffix, .. } => {
                    let is_unsigned =
                        matches!(suffix, IntSuffix::Unsigned | IntSuffix::UnsignedLong | IntSuffix::UnsignedLongLong);
                    Ok(Value { bits: value, is_unsigned: is_unsigned || value > i64::MAX as u64 })
                }
                _ => Err(fault(token, "a condition cannot hold a floating-point literal")),
            },
            Kind::Char => {
                let value = literal::character(text).map_err(|message| fault(token, message))?;
                Ok(Value { bits: value.into(), is_unsigned: false })
            }
            Kind::Word if token.symbol == sym::DEFINED => Err(fault(token, "`defined` takes the name of a macro")),
            Kind::Word => Ok((token.symbol == sym::TRUE).into()),
            _ => Err(fault(token, "expected a value in this condition")),
        }
    }
}

/// `None` for a division by zero.
fn apply(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let widen = |value: Value| if is_unsigned { i128::from(value.bits) } else { i128::from(value.bits as i64) };
    let (a, b) = (widen(left), widen(right));
    let result = match op {
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Rem => a.checked_rem(b)?,
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Shl => a << right.bits.min(64),
        BinaryOp::Shr => a >> right.bits.min(64),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::BitOr => a | b,
        BinaryOp::Comma => b,
        BinaryOp::Lt => return Some((a < b).into()),
        BinaryOp::Le => return Some((a <= b).into()),
        BinaryOp::Gt => return Some((a > b).into()),
        BinaryOp::Ge => return Some((a >= b).into()),
        BinaryOp::Eq => return Some((a == b).into()),
        BinaryOp::Ne => return Some((a != b).into()),
        BinaryOp::And => return Some((a != 0 && b != 0).into()),
        BinaryOp::Or => return Some((a != 0 || b != 0).into()),
    };
    Some(Value { bits: result as u64, is_unsigned })
}
