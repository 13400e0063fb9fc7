//! Statements: declarations, loops and jumps.

use hilsa_core::Legacy;
use hilsa_core::op::StageOp;
use hilsa_ir::{self as ir, Hint, Op, RegionId, Space, Value};
use hilsa_sema::{ExprId, LocalId, LoopHint, Program, StmtId, StmtKind, TypeId};

use crate::context::Lowerer;
use crate::markers::Markers;
use crate::place::Place;

/// A loop or switch, by the regions that its `break` and `continue` leave.
#[derive(Clone, Copy)]
pub struct Enclosing {
    pub whole: RegionId,
    pub iteration: Option<RegionId>,
}

impl Lowerer<'_, '_> {
    pub fn statements(&mut self, list: &[StmtId]) {
        if self.is_described() {
            return self.described_statements(list);
        }
        list.iter().for_each(|&id| self.bare_statement(id));
    }

    /// A statement that is not one of a list, such as the body of a loop.
    pub fn statement(&mut self, id: StmtId) {
        match self.program[id].kind {
            StmtKind::Declare(..) => self.in_scope(id, |this| this.bare_statement(id)),
            _ => self.bare_statement(id),
        }
    }

    pub fn bare_statement(&mut self, id: StmtId) {
        if !self.b.is_reachable() {
            return;
        }
        let program = self.program;
        self.b.location.span = program[id].span;
        if !matches!(program[id].kind, StmtKind::Block(_) | StmtKind::Loop { .. } | StmtKind::Declare(_, None)) {
            self.mark_statement(program[id].span);
        }
        match program[id].kind {
            StmtKind::Block(list) => self.in_scope(id, |this| this.statements(&program[list])),
            StmtKind::Expr(expr) => drop(self.place(expr)),
            StmtKind::Declare(local, initializer) => {
                self.declaration(local, initializer);
                self.describe_local(local);
            }
            StmtKind::InitializeOnce(global) => self.initialize_once(global),
            StmtKind::If { .. } => self.if_statement(id),
            StmtKind::Loop { condition, tests_last, step, body, hint } => {
                if self.cx.dialect.has(Legacy::LocalsKeepValue) {
                    self.hoist_blank_variables(body);
                }
                let budget = self.iteration_budget(id);
                let whole = self.b.begin_loop(loop_hint(hint), &[]).0;
                self.leave_unless(whole, condition.filter(|_| !tests_last));
                self.loop_body(whole, body);
                if let Some(step) = step {
                    self.mark_statement(program[step].span);
                    self.place(step);
                }
                self.leave_unless(whole, condition.filter(|_| tests_last));
                if let Some(budget) = budget {
                    self.spend_iteration(whole, budget);
                }
                self.b.end();
            }
            StmtKind::Switch { selector, ref cases, hint } => {
                self.in_scope(id, |this| this.switch(selector, cases, this.branch_hint(hint)));
            }
            StmtKind::Break => self.b.break_(self.enclosing.last().expect("a loop or switch to leave").whole, &[]),
            StmtKind::Continue => {
                let iteration = self.enclosing.iter().rev().find_map(|enclosing| enclosing.iteration);
                self.b.break_(iteration.expect("a loop to continue"), &[]);
            }
            StmtKind::Return(value) => self.return_statement(value),
            StmtKind::Discard => drop(self.b.emit(Op::Stage(StageOp::Discard), ir::TypeId::VOID, &[])),
        }
    }

    fn declaration(&mut self, id: LocalId, initializer: Option<ExprId>) {
        let local = &self.program[id];
        self.require_capabilities(&local.attributes);
        let variable = match self.locals.get(&id) {
            Some(hoisted) => Some(hoisted.clone()),
            None => (local.is_written && !self.cannot_be_copied(local.ty) || initializer.is_none())
                .then(|| self.allocate(id, initializer.is_none())),
        };
        let initial = match initializer {
            Some(initializer) => self.place(initializer),
            None if self.facts(local.ty).has_query => Place::value(self.blank_value(local.ty), local.ty),
            None => return,
        };
        match variable {
            Some(variable) => {
                let value = self.load(&initial);
                self.store(&variable, value);
            }
            None => self.bind_unchanging(id, initial),
        }
    }

    fn hoist_blank_variables(&mut self, body: StmtId) {
        let program = self.program;
        for id in program.statements_under(body) {
            if let StmtKind::Declare(local, None) = program[id].kind
                && !program.types.is_intangible(program[local].ty)
            {
                self.hoist(local, true);
            }
        }
    }

    /// Gives a variable its memory ahead of its declaration.
    pub fn hoist(&mut self, id: LocalId, is_blank: bool) {
        if !self.locals.contains_key(&id) {
            self.at(self.program[id].span, |this| this.allocate(id, is_blank));
        }
    }

    /// Gives a local variable or parameter memory of its own. One that starts blank is named, for a warning's sake.
    pub fn allocate(&mut self, id: LocalId, is_blank: bool) -> Place {
        let local = &self.program[id];
        let pointee = self.ty(local.ty);
        let ty = self.b.pool.pointer(Space::Local, pointee);
        let name = (is_blank || self.b.pool.is_aggregate(pointee))
            .then(|| self.b.pool.strings.push(local.name.as_str().into()));
        let pointer = self.b.emit(Op::Local(name), ty, &[]);
        let place = Place::memory(pointer, local.ty).marked(Markers::of(&local.attributes));
        self.locals.insert(id, place.clone());
        place
    }

    /// Makes a variable that is never written again a name for its initial value.
    pub fn bind_unchanging(&mut self, id: LocalId, initial: Place) {
        let local = &self.program[id];
        let place = if self.is_shared_not_copied(&initial) {
            initial
        } else {
            let value = self.load(&initial);
            Place::value(self.mark(value, local.ty, Markers::of(&local.attributes)), local.ty)
        };
        self.locals.insert(id, place);
    }

    fn leave_unless(&mut self, the_loop: RegionId, condition: Option<ExprId>) {
        if let Some(condition) = condition {
            self.mark_statement(self.program[condition].span);
            let holds = self.value(condition);
            self.go_on_if(the_loop, holds);
        }
    }

    /// Leaves a loop unless a value is true.
    pub fn go_on_if(&mut self, the_loop: RegionId, holds: Value) {
        self.b.begin_if(holds, Hint::None);
        self.b.begin_otherwise();
        self.b.break_(the_loop, &[]);
        self.b.end();
    }

    fn loop_body(&mut self, whole: RegionId, body: StmtId) {
        let iteration = has_continue(self.program, body).then(|| self.b.begin_scope());
        self.enclosing.push(Enclosing { whole, iteration });
        self.statement(body);
        self.enclosing.pop();
        if iteration.is_some() {
            self.b.end();
        }
    }

    fn return_statement(&mut self, value: Option<ExprId>) {
        let function = &self.program[self.source.expect("a statement lies in a function")];
        let result = value.map(|value| self.place(value));
        let result = result.filter(|result| result.ty != TypeId::VOID).map(|result| {
            let value = self.load(&result);
            self.mark(value, result.ty, Markers::of(&function.attributes))
        });
        let promised = self.b.function.result;
        let result = result.or_else(|| (promised != ir::TypeId::VOID).then(|| self.b.undef(promised)));
        self.b.return_(result);
    }
}

fn loop_hint(hint: Option<LoopHint>) -> Hint {
    match hint {
        Some(LoopHint::Unroll(most)) => Hint::Unroll(most),
        Some(LoopHint::Loop | LoopHint::FastOpt) => Hint::DontUnroll,
        Some(LoopHint::AllowUavCondition) | None => Hint::None,
    }
}

/// Whether a loop's body holds a `continue` of its own.
pub fn has_continue(program: &Program, body: StmtId) -> bool {
    let mut pending = vec![body];
    while let Some(id) = pending.pop() {
        match &program[id].kind {
            StmtKind::Continue => return true,
            StmtKind::Block(list) => pending.extend(&program[*list]),
            StmtKind::If { then, otherwise, .. } => pending.extend([*then].into_iter().chain(*otherwise)),
            StmtKind::Switch { cases, .. } => pending.extend(cases.iter().flat_map(|case| &program[case.body])),
            _ => {}
        }
    }
    false
}
