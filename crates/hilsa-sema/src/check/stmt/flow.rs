//! Where control can go in a function: off its end, or to an index that is out of bounds.

use bitflags::bitflags;
use hilsa_core::op::BinaryOp;

use crate::check::Checker;
use crate::{Case, ExprId, ExprKind, Program, StmtId, StmtKind, StmtList, warnings};

bitflags! {
    /// The ways out of a statement, other than returning.
    #[derive(Clone, Copy)]
    struct Exits: u8 {
        const END = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
    }
}

/// Follows control through a body, telling `visit` of each outermost expression that it comes to.
struct Flow<'p, V> {
    program: &'p Program,
    visit: V,
}

impl Checker<'_> {
    pub fn reaches_end(&self, body: StmtId) -> bool {
        Flow { program: &self.program, visit: |_| {} }.exits(body).contains(Exits::END)
    }

    pub fn note_out_of_bounds(&mut self, index: ExprId) {
        self.decls.out_of_bounds_indices.insert(index);
        if self.context.function.is_none() {
            self.report_if_out_of_bounds(index);
        }
    }

    /// Templates and macros often leave such an index under a constant condition.
    pub fn report_reachable_out_of_bounds(&mut self, body: StmtId) {
        if self.decls.out_of_bounds_indices.is_empty() {
            return;
        }
        let mut pending = Vec::new();
        Flow { program: &self.program, visit: |id| pending.push(id) }.exits(body);
        pending.reverse();
        while let Some(id) = pending.pop() {
            self.report_if_out_of_bounds(id);
            let known = |condition| known_truth(&self.program, condition);
            match self.program[id].kind {
                ExprKind::Conditional { condition, then, otherwise }
                | ExprKind::Select { condition, then, otherwise }
                    if known(condition).is_some() =>
                {
                    pending.push(if known(condition) == Some(true) { then } else { otherwise });
                }
                ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, _)
                    if known(left) == Some(op == BinaryOp::Or) => {}
                _ => pending.extend(self.program.operands(id)),
            }
        }
    }

    fn report_if_out_of_bounds(&mut self, index: ExprId) {
        if let Some(position) = self.program.folded(index).filter(|_| self.decls.out_of_bounds_indices.remove(&index)) {
            self.warn(
                warnings::ARRAY_BOUNDS,
                self.program[index].span,
                format!("the index {position} is out of bounds"),
            );
        }
    }
}

fn known_truth(program: &Program, condition: ExprId) -> Option<bool> {
    if let ExprKind::Constant(number) = program[condition].kind { Some(number.is_true()) } else { None }
}

impl<V: FnMut(ExprId)> Flow<'_, V> {
    fn exits(&mut self, id: StmtId) -> Exits {
        match self.program[id].kind {
            StmtKind::Block(list) => self.sequence(list),
            StmtKind::If { .. } => self.if_chain(id),
            StmtKind::Loop { condition, tests_last, step, body, .. } => {
                self.repetition(condition, tests_last, step, body)
            }
            StmtKind::Switch { selector, ref cases, .. } => self.switch(selector, cases),
            StmtKind::Break => Exits::BREAK,
            StmtKind::Continue => Exits::CONTINUE,
            StmtKind::Return(value) => {
                value.into_iter().for_each(&mut self.visit);
                Exits::empty()
            }
            StmtKind::Expr(value) | StmtKind::Declare(_, Some(value)) => {
                (self.visit)(value);
                Exits::END
            }
            StmtKind::Declare(_, None) | StmtKind::InitializeOnce(_) | StmtKind::Discard => Exits::END,
        }
    }

    fn sequence(&mut self, list: StmtList) -> Exits {
        let mut exits = Exits::END;
        for &id in &self.program[list] {
            if exits.contains(Exits::END) {
                exits = (exits - Exits::END) | self.exits(id);
            }
        }
        exits
    }

    fn if_chain(&mut self, mut id: StmtId) -> Exits {
        let mut exits = Exits::empty();
        while let StmtKind::If { condition, then, otherwise, .. } = self.program[id].kind {
            (self.visit)(condition);
            let known = known_truth(self.program, condition);
            if known != Some(false) {
                exits |= self.exits(then);
            }
            match otherwise {
                _ if known == Some(true) => return exits,
                Some(next) => id = next,
                None => return exits | Exits::END,
            }
        }
        exits | self.exits(id)
    }

    fn repetition(&mut self, condition: Option<ExprId>, tests_last: bool, step: Option<ExprId>, body: StmtId) -> Exits {
        let known = condition.map_or(Some(true), |condition| known_truth(self.program, condition));
        if known == Some(false) && !tests_last {
            return Exits::END;
        }
        let inner = self.exits(body);
        let repeats = inner.intersects(Exits::END | Exits::CONTINUE);
        let is_tested = repeats || !tests_last;
        condition.filter(|_| is_tested).into_iter().chain(step.filter(|_| repeats)).for_each(&mut self.visit);
        if inner.contains(Exits::BREAK) || (is_tested && known != Some(true)) { Exits::END } else { Exits::empty() }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) -> Exits {
        (self.visit)(selector);
        let default = cases.iter().position(|case| case.is_default);
        let (chosen, mut ends) = match self.program[selector].kind {
            ExprKind::Constant(value) => {
                let chosen = cases.iter().position(|case| case.values.contains(&value)).or(default);
                (Some(chosen), chosen.is_none())
            }
            // A switch on an enum is trusted to have a case for its value.
            ExprKind::Convert(_, value) if self.program[value].ty.numeric().is_none() => (None, cases.is_empty()),
            _ => (None, default.is_none()),
        };
        let (mut exits, mut last) = (Exits::empty(), Exits::empty());
        for (index, case) in cases.iter().enumerate() {
            if last.contains(Exits::END) || chosen.is_none_or(|chosen| chosen == Some(index)) {
                last = self.sequence(case.body);
                ends |= last.contains(Exits::BREAK);
                exits |= last & Exits::CONTINUE;
            }
        }
        exits.set(Exits::END, ends || last.contains(Exits::END));
        exits
    }
}
