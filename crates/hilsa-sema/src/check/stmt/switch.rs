//! `switch` statements.

use hilsa_core::{Code, Diagnostic, Id, Number, Span};
use hilsa_syntax::ast::{self, Condition, List};
use rustc_hash::FxHashMap;

use super::Sequence;
use crate::check::{Checked, Checker, Context, fail};
use crate::{BranchHint, Case, ExprId, ExprKind, LocalId, ScalarType, StmtId, StmtKind, StmtList, TypeId};

/// Where each label was seen; `default` is `None`.
type Labels = FxHashMap<Option<Number>, Span>;

struct OpenSwitch<'s> {
    /// Of the selector.
    ty: TypeId,
    cases: Vec<Case>,
    labels: Labels,
    /// A variable in scope whose initializer the next label would skip.
    initialized: Option<LocalId>,
    /// The statements since the last label.
    sequence: Sequence,
    before: &'s mut Sequence,
}

impl Checker<'_> {
    /// What must run before the switch goes to `before`.
    pub(super) fn switch(
        &mut self,
        selector: Condition,
        body: List<ast::Stmt>,
        hint: Option<BranchHint>,
        before: &mut Sequence,
    ) -> Checked<StmtKind> {
        let written = self.condition_value(selector, before).map(|value| (value, self.program[value]));
        let selector = written.and_then(|(value, _)| self.selector(value));
        let ty = selector.map_or(TypeId::INT, |selector| self.program[selector].ty);
        let context = Context { can_break: true, ..self.context };
        let mut switch = OpenSwitch {
            ty,
            cases: Vec::new(),
            labels: Labels::default(),
            initialized: None,
            sequence: Sequence::new(),
            before,
        };
        self.within(context, |this| this.add_cases(body, &mut switch));
        self.close_case(&mut switch);
        let (_, written) = written?;
        if !matches!(written.kind, ExprKind::Constant(_)) {
            self.lint_switch(written.ty, written.span, &switch.cases);
        }
        Ok(StmtKind::Switch { selector: selector?, cases: switch.cases.into(), hint })
    }

    fn selector(&mut self, value: ExprId) -> Checked<ExprId> {
        let value = self.program.concretize_by_default(value);
        let (ty, span) = (self.program[value].ty, self.program[value].span);
        let scalar = match self.program.types.arithmetic(ty).filter(|numeric| numeric.shape.count() == 1) {
            Some(numeric) if matches!(numeric.scalar, ScalarType::Int64 | ScalarType::Uint64) => numeric.scalar,
            Some(numeric) if numeric.scalar.is_unsigned() => ScalarType::Uint,
            Some(_) => ScalarType::Int,
            None => fail!(self, Code::TypeMismatch, span, "a `switch` needs an integer, not {}", self.show(ty)),
        };
        self.cast(value, TypeId::scalar(scalar), span)
    }

    fn add_cases(&mut self, body: List<ast::Stmt>, switch: &mut OpenSwitch) {
        for id in body {
            let ast::Stmt { kind, span, .. } = self.ast[id];
            match kind {
                ast::StmtKind::Case(value) => self.add_label(Some(value), span, switch),
                ast::StmtKind::Default => self.add_label(None, span, switch),
                ast::StmtKind::Block(inner) if self.holds_label(inner) => {
                    self.in_new_block(|this| this.add_cases(inner, switch));
                    switch.initialized = None;
                }
                _ => {
                    let start = switch.sequence.len();
                    self.stmt(id, &mut switch.sequence);
                    let initialized = |&id: &StmtId| {
                        if let StmtKind::Declare(local, Some(_)) = self.program[id].kind { Some(local) } else { None }
                    };
                    if let ast::StmtKind::Decls(_) = kind {
                        switch.initialized =
                            switch.initialized.or(switch.sequence[start..].iter().find_map(initialized));
                    }
                }
            }
        }
    }

    fn holds_label(&self, block: List<ast::Stmt>) -> bool {
        self.ast.slice(block).iter().any(|stmt| match stmt.kind {
            ast::StmtKind::Block(inner) => self.holds_label(inner),
            kind => matches!(kind, ast::StmtKind::Case(_) | ast::StmtKind::Default),
        })
    }

    fn add_label(&mut self, value: Option<Id<ast::Expr>>, span: Span, switch: &mut OpenSwitch) {
        if let Some(local) = switch.initialized.take() {
            let error = Diagnostic::error(
                Code::InvalidJump,
                span,
                format!("this label skips the initializer of `{}`", self.program[local].name),
            );
            self.report(error.related(self.program[local].span, "declared here").help("put braces around its case"));
        }
        if switch.cases.is_empty() || !switch.sequence.is_empty() {
            self.close_case(switch);
            switch.cases.push(Case::default());
        }
        let label = self.label(value, switch.ty, span, &mut switch.labels);
        match (self.recover(label), switch.cases.last_mut()) {
            (Some(Some(value)), Some(case)) => case.values.push(value),
            (Some(None), Some(case)) => case.is_default = true,
            _ => {}
        }
    }

    /// Statements before the first label never run, but their variables exist.
    fn close_case(&mut self, switch: &mut OpenSwitch) {
        let sequence = std::mem::take(&mut switch.sequence);
        if let Some(case) = switch.cases.last_mut() {
            case.body = StmtList::new(&mut self.program, &sequence);
            return;
        }
        switch
            .before
            .extend(sequence.into_iter().filter(|&id| matches!(self.program[id].kind, StmtKind::Declare(_, None))));
    }

    fn label(
        &mut self,
        written: Option<Id<ast::Expr>>,
        ty: TypeId,
        span: Span,
        labels: &mut Labels,
    ) -> Checked<Option<Number>> {
        let machine = self.program.types.integral_scalar(ty).unwrap_or(ScalarType::Int).machine();
        let value = written.map(|value| self.integer_constant(value, "a `case` label")).transpose()?;
        let value = value.map(|value| Number::int(machine, value));
        let Some(earlier) = labels.insert(value, span) else { return Ok(value) };
        let label = value.map_or("`default`".into(), |value| format!("`case {value}`"));
        Err(self.report(
            Diagnostic::error(Code::DuplicateCase, span, format!("{label} appears twice"))
                .related(earlier, "first here"),
        ))
    }
}
