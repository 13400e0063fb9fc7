//! Warnings about expressions that are legal but seldom meant.

use hilsa_core::{Diagnostic, Id};
use hilsa_syntax::ast::{self, BinaryOp, ExprKind as Written};

use crate::check::Checker;
use crate::{Expr, ExprId, ExprKind, ScalarType, TypeId, warnings};

impl Checker<'_> {
    /// `if (a = b)`. A second pair of parentheses says that it is meant.
    pub fn lint_condition(&mut self, written: Id<ast::Expr>) {
        if let ast::Expr { kind: Written::Assign { op: None, .. }, span } = self.ast[written] {
            let warning =
                Diagnostic::warning(warnings::ASSIGNED_CONDITION, span, "an assignment is used as a condition");
            self.report(warning.help("write `==` to compare, or put the assignment in parentheses"));
        }
    }

    /// `a == b;`
    pub fn lint_statement(&mut self, value: ExprId) {
        if let Expr { kind: ExprKind::Compare(..), span, .. } = self.program[value] {
            self.warn(warnings::UNUSED_COMPARISON, span, "the result of this comparison is unused");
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
    pub(super) fn lint_store(&mut self, value: ExprId, ty: TypeId) {
        let Expr { ty: own, span, .. } = self.program[value];
        let Some((from, to)) = own.numeric().zip(ty.numeric()).filter(|(from, to)| from.scalar != to.scalar) else {
            return;
        };
        match self.program.folded(value) {
            Some(number) if from.scalar.is_float() && to.scalar.is_integer() && number.to_f64().fract() != 0.0 => {
                let message =
                    format!("converting to `{to}` changes {number} to {}", number.convert(to.scalar.machine()));
                self.warn(warnings::LITERAL_CONVERSION, span, message);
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
