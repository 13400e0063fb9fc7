//! Warnings about expressions that are legal but seldom meant.

use hilsa_core::{Diagnostic, Id};
use hilsa_syntax::ast::{self, BinaryOp, ExprKind as Written};

use crate::builtins::Lowering;
use crate::check::Checker;
use crate::{Expr, ExprId, ExprKind, Local, LocalId, ScalarType, Shape, TypeId, warnings};
use hilsa_syntax::is_from_macro;

impl Checker<'_> {
    /// `if (a = b)`. A second pair of parentheses says that it is meant.
    pub fn lint_condition(&mut self, written: Id<ast::Expr>) {
        if let ast::Expr { kind: Written::Assign { op: None, .. }, span } = self.ast[written] {
            let warning =
                Diagnostic::warning(warnings::ASSIGNED_CONDITION, span, "an assignment is used as a condition");
            self.report(warning.help("write `==` to compare, or put the assignment in parentheses"));
        }
    }

    /// `a == b;` and `a * 2;`. A macro may be meant for use both as a value and as a statement.
    pub fn lint_statement(&mut self, value: ExprId) {
        let Expr { kind, ty, span, .. } = self.program[value];
        let (warning, what) = match kind {
            ExprKind::Compare(..) => (warnings::UNUSED_COMPARISON, "comparison"),
            // Before HLSL 2021, these are `&&` and `||`.
            ExprKind::Binary(..) if ty.numeric().is_some_and(|it| it.scalar == ScalarType::Bool) => return,
            ExprKind::Unary(..) | ExprKind::Binary(..) => (warnings::UNUSED_VALUE, "operation"),
            ExprKind::Local(_) | ExprKind::Swizzle { .. } if ty.numeric().is_some() => {
                (warnings::UNUSED_VALUE, "expression")
            }
            ExprKind::Builtin(call, _) if matches!(call.lowering(), Lowering::Math(_)) => {
                (warnings::UNUSED_VALUE, "call")
            }
            _ => return,
        };
        if !is_from_macro(span) {
            self.warn(warning, span, format!("the result of this {what} is unused"));
        }
    }

    /// `a & b == c` and `a << b + c`. `left` is the operator that made the left operand, unless that is in parentheses.
    pub(super) fn lint_precedence(&mut self, left: Option<BinaryOp>, step: ast::Operation, result: ExprId) {
        use BinaryOp::*;
        let right = match self.ast[step.operand].kind {
            Written::Chain { rest, .. } => self.ast.slice(rest).last().map(|last| last.op),
            _ => None,
        };
        let inner = || left.into_iter().chain(right);
        let is_comparison = |op: &BinaryOp| matches!(op, Lt | Le | Gt | Ge | Eq | Ne);
        let is_scalar = self.program[result].ty.numeric().is_some_and(|numeric| numeric.shape == Shape::Scalar);
        let (warning, tighter) = match step.op {
            // With a test on both sides, it is a logical operator that does not short-circuit.
            BitAnd | BitXor | BitOr
                if inner().any(|op| is_comparison(&op))
                    && inner().filter(|op| is_comparison(op) || matches!(op, BitAnd | BitXor | BitOr)).count() == 1 =>
            {
                (warnings::COMPARISON_IN_BITWISE, inner().find(is_comparison))
            }
            BitOr if inner().any(|op| op == BitAnd) && !is_from_macro(step.span) => {
                (warnings::AND_IN_BITWISE_OR, Some(BitAnd))
            }
            Or if inner().any(|op| op == And) && !is_from_macro(step.span) => (warnings::AND_IN_OR, Some(And)),
            Shl | Shr if is_scalar || step.op == Shr => {
                (warnings::SUM_IN_SHIFT, inner().find(|op| matches!(op, Add | Sub)))
            }
            _ => return,
        };
        if let Some(tighter) = tighter {
            let message = format!("`{}` is evaluated before this `{}`", tighter.spelling(), step.op.spelling());
            self.report(Diagnostic::warning(warning, step.span, message).help("add parentheses"));
        }
    }

    /// `uint n = n + 1;`. A plain `uint n = n;` is how C says that it is meant.
    pub fn lint_self_reference(&mut self, local: LocalId, initializer: ExprId) {
        let is_own = |&id: &ExprId| matches!(self.program[id].kind, ExprKind::Local(read) if read == local);
        let read = self.program.expressions_under([initializer]).find(is_own);
        let Local { ref name, ty, is_written, .. } = self.program[local];
        if !is_written
            && ty.numeric().is_some()
            && !is_own(&initializer)
            && let Some(read) = read
        {
            self.warn(
                warnings::SELF_INITIALIZED,
                self.program[read].span,
                format!("`{name}` is read by its own initializer"),
            );
        }
    }

    /// `float3 v = (1, 2, 3);`
    pub(super) fn lint_initializer(&mut self, written: Id<ast::Expr>, ty: TypeId) {
        if let ast::Expr { kind: Written::Paren(inner), span } = self.ast[written]
            && let Written::Chain { rest, .. } = self.ast[inner].kind
            && self.ast.slice(rest).last().is_some_and(|step| step.op == BinaryOp::Comma)
            && ty.numeric().is_some_and(|numeric| numeric.shape.count() > 1)
        {
            let warning = Diagnostic::warning(
                warnings::COMMA_INITIALIZER,
                span,
                "a list in parentheses gives only its last value",
            );
            self.report(warning.help(format!("write {} before it", self.show(ty.unqualified()))));
        }
    }

    /// Storing a value where it does not fit.
    pub(super) fn lint_store(&mut self, written: Id<ast::Expr>, value: ExprId, ty: TypeId) {
        let Expr { ty: own, span, .. } = self.program[value];
        let Some((from, to)) = own.numeric().zip(ty.numeric()).filter(|(from, to)| from.scalar != to.scalar) else {
            return;
        };
        match self.program.folded(value) {
            Some(number) if from.scalar.is_float() && to.scalar.is_integer() && number.to_f64().fract() != 0.0 => {
                let message =
                    format!("converting to `{to}` changes {number} to {}", number.convert(to.scalar.machine()));
                let is_literal = matches!(self.ast[written].kind, Written::Float { .. }) && to.shape == Shape::Scalar;
                self.warn(
                    if is_literal { warnings::LITERAL_CONVERSION } else { warnings::CONSTANT_CONVERSION },
                    span,
                    message,
                );
            }
            None if !from.scalar.is_literal()
                && to.scalar != ScalarType::Bool
                && from.scalar.machine().bits() > to.scalar.machine().bits() =>
            {
                self.warn(warnings::NARROWING, span, format!("converting `{from}` to `{to}` may lose precision"));
            }
            _ => {}
        }
    }
}
