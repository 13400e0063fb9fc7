//! `switch` statements.

use hilsa_core::{Diagnostic, Id, Number, Span};
use hilsa_syntax::ast::{self, Condition, List};
use rustc_hash::FxHashMap;

use super::Sequence;
use crate::check::{Checked, Checker, Context, fail};
use crate::{BranchHint, Case, ExprId, ScalarType, StmtKind, StmtList, TypeId};

/// Where each label was seen; `default` is `None`.
type Labels = FxHashMap<Option<Number>, Span>;

impl Checker<'_> {
    /// What must run before the switch goes to `before`.
    pub(super) fn switch(
        &mut self,
        selector: Condition,
        body: List<ast::Stmt>,
        hint: Option<BranchHint>,
        before: &mut Sequence,
    ) -> Checked<StmtKind> {
        let selector = self.condition_value(selector, before).and_then(|value| self.selector(value));
        let ty = selector.map_or(TypeId::INT, |selector| self.program[selector].ty);
        let known = selector.ok().and_then(|selector| self.folded(selector));
        let context = Context { can_break: true, dead: self.context.dead || known.is_some(), ..self.context };
        let cases = self.within(context, |this| this.cases(body, ty, before));
        Ok(StmtKind::Switch { selector: selector?, cases: cases.into(), hint })
    }

    fn selector(&mut self, value: ExprId) -> Checked<ExprId> {
        let value = self.settle_alone(value);
        let (ty, span) = (self.program[value].ty, self.program[value].span);
        let scalar = match self.program.types.arithmetic(ty).filter(|numeric| numeric.shape.count() == 1) {
            Some(numeric) if matches!(numeric.scalar, ScalarType::Int64 | ScalarType::Uint64) => numeric.scalar,
            Some(numeric) if numeric.scalar.is_unsigned() => ScalarType::Uint,
            Some(_) => ScalarType::Int,
            None => fail!(self, span, "a `switch` needs an integer, not {}", self.show(ty)),
        };
        self.cast(value, TypeId::scalar(scalar), span)
    }

    fn cases(&mut self, body: List<ast::Stmt>, ty: TypeId, before: &mut Sequence) -> Vec<Case> {
        let (mut cases, mut labels, mut sequence) = (Vec::<Case>::new(), Labels::default(), Sequence::new());
        for id in body {
            let value = match self.ast[id].kind {
                ast::StmtKind::Case(value) => Some(value),
                ast::StmtKind::Default => None,
                _ => {
                    self.stmt(id, &mut sequence);
                    continue;
                }
            };
            if cases.is_empty() || !sequence.is_empty() {
                self.close_case(cases.last_mut(), &mut sequence, before);
                cases.push(Case::default());
            }
            let label = self.label(value, ty, self.ast[id].span, &mut labels);
            match (self.recover(label), cases.last_mut()) {
                (Some(Some(value)), Some(case)) => case.values.push(value),
                (Some(None), Some(case)) => case.is_default = true,
                _ => {}
            }
        }
        self.close_case(cases.last_mut(), &mut sequence, before);
        cases
    }

    /// Statements before the first label never run, but their variables exist.
    fn close_case(&mut self, case: Option<&mut Case>, sequence: &mut Sequence, before: &mut Sequence) {
        let sequence = std::mem::take(sequence);
        if let Some(case) = case {
            case.body = StmtList::new(&mut self.program, &sequence);
            return;
        }
        for id in sequence {
            if let StmtKind::Declare(local, initializer) = &mut self.program.stmts[id].kind {
                *initializer = None;
                self.program.locals[*local].is_written = true;
                before.push(id);
            }
        }
    }

    fn label(
        &mut self,
        written: Option<Id<ast::Expr>>,
        ty: TypeId,
        span: Span,
        labels: &mut Labels,
    ) -> Checked<Option<Number>> {
        let machine = self.integral_scalar(ty).unwrap_or(ScalarType::Int).machine();
        let value = written.map(|value| self.integer_constant(value, "a `case` label")).transpose()?;
        let value = value.map(|value| Number::int(machine, value));
        let Some(earlier) = labels.insert(value, span) else { return Ok(value) };
        let label = value.map_or("`default`".into(), |value| format!("`case {value}`"));
        Err(self.report(Diagnostic::error(span, format!("{label} appears twice")).related(earlier, "first here")))
    }
}
