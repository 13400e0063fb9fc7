//! Warnings about statements that are legal but seldom meant.

use hilsa_core::{Diagnostic, Id, Span};
use hilsa_syntax::ast::{self, Condition, StmtKind as Written};
use hilsa_syntax::is_from_macro;
use rustc_hash::FxHashSet;

use crate::check::Checker;
use crate::{Case, ExprId, ExprKind, LocalId, StmtId, StmtKind, TypeId, warnings};

/// How far a semicolon may be from a condition, and still follow its `)` with no macro or new line between.
const MAX_EMPTY_BODY_DISTANCE: u32 = 1;

impl Checker<'_> {
    /// For the last branch of an `if` that has no `else`.
    pub(super) fn lint_lone_branch(&mut self, branch: Id<ast::Branch>) {
        let ast::Branch { condition, body, .. } = self.ast[branch];
        let ast::Stmt { kind, span, .. } = self.ast[body];
        match (kind, condition) {
            (Written::Empty, Condition::Expr(test))
                if span.start.wrapping_sub(self.ast[test].span.end) <= MAX_EMPTY_BODY_DISTANCE
                    && !is_from_macro(span) =>
            {
                self.warn(warnings::EMPTY_BODY, span, "this semicolon is all that the `if` guards");
            }
            (Written::If { branches, otherwise }, _) if otherwise.is_some() || branches.len() > 1 => {
                let warning =
                    Diagnostic::warning(warnings::DANGLING_ELSE, span, "the `else` belongs to this inner `if`");
                self.report(warning.help("put braces around it"));
            }
            _ => {}
        }
    }

    /// `selector` has the type that it was written with.
    pub(super) fn lint_switch(&mut self, selector: TypeId, span: Span, cases: &[Case]) {
        if selector == TypeId::BOOL {
            self.warn(warnings::BOOLEAN_SWITCH, span, "the selector of this `switch` is a `bool`");
        }
        let Some(definition) = self.program.types.as_enum(selector).filter(|_| cases.iter().all(|it| !it.is_default))
        else {
            return;
        };
        let labels: FxHashSet<_> = cases.iter().flat_map(|case| &case.values).map(|label| label.to_i64()).collect();
        if let Some((name, _)) = definition.enumerators.iter().find(|(_, value)| !labels.contains(&value.to_i64())) {
            self.warn(
                warnings::MISSING_CASE,
                span,
                format!("this `switch` has no case for `{name}`, and no `default`"),
            );
        }
    }

    /// Finds an `out` parameter that only one statement of the body names, in only one branch.
    pub fn lint_output(&mut self, parameter: LocalId, body: StmtId) {
        let program = &self.program;
        let is_in = |root: ExprId| {
            program
                .expressions_under([root])
                .any(|id| matches!(program[id].kind, ExprKind::Local(it) if it == parameter))
        };
        let names = |&root: &StmtId| program.outermost_expressions_under(root).any(is_in);
        let statements = if let StmtKind::Block(list) = program[body].kind { &program[list] } else { &[body][..] };
        let mut naming = statements.iter().copied().filter(names);
        if let Some(only) = naming.next()
            && let StmtKind::If { condition, then, otherwise, .. } = program[only].kind
            && names(&then) != otherwise.as_ref().is_some_and(names)
            && program.folded(condition).is_none()
            && !is_in(condition)
            && naming.next().is_none()
        {
            let message =
                format!("the `out` parameter `{}` is written in only one branch of this `if`", program[parameter].name);
            self.warn(warnings::SOMETIMES_UNWRITTEN, program[only].span, message);
        }
    }
}
