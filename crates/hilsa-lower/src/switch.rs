//! `switch` statements.
//!
//! No case of the IR falls through, so a run of cases that do becomes one case, in which a test guards each body but
//! the last:
//!
//! ```text
//! case 1: a();            case 1, 2, 3: if (x == 1) a();
//! case 2: b();       =>                 if (x == 1 || x == 2) b();
//! case 3: c(); break;                   c();
//! ```

use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_ir::{Hint, Value};
use hilsa_sema::{Case, ExprId, Program, StmtId, StmtKind};

use crate::context::Lowerer;
use crate::stmt::Enclosing;

impl Lowerer<'_, '_> {
    pub fn switch(&mut self, selector: ExprId, cases: &[Case], hint: Hint) {
        let program = self.program;
        let selector = self.value(selector);
        cases.iter().for_each(|case| self.hoist_declarations(&program[case.body]));
        let whole = self.b.begin_switch(selector, hint);
        self.enclosing.push(Enclosing { whole, iteration: None });
        let mut default_run = None;
        for run in cases.split_inclusive(|case| ends_in_jump(program, &program[case.body])) {
            if run.iter().any(|case| case.is_default) {
                default_run = Some(run);
            } else {
                self.b.begin_case(&run.iter().flat_map(|case| case.values.iter().copied()).collect::<Vec<_>>());
                self.run_of_cases(selector, run);
            }
        }
        if let Some(run) = default_run {
            self.b.begin_otherwise();
            self.run_of_cases(selector, run);
        }
        self.enclosing.pop();
        self.b.end();
    }

    /// A variable that one case declares can be used in the next, so it must live outside both.
    fn hoist_declarations(&mut self, statements: &[StmtId]) {
        let program = self.program;
        for &id in statements {
            match program[id].kind {
                StmtKind::Declare(local, initializer) => self.hoist(local, initializer.is_none()),
                StmtKind::Block(list) => self.hoist_declarations(&program[list]),
                _ => {}
            }
        }
    }

    fn run_of_cases(&mut self, selector: Value, run: &[Case]) {
        let program = self.program;
        let guards = self.guards(selector, run);
        for (case, guard) in run.iter().zip(guards) {
            self.b.begin_if(guard, Hint::None);
            self.statements(&program[case.body]);
            self.b.end();
        }
        self.statements(&program[run[run.len() - 1].body]);
    }

    /// For each case but the last, whether the run was entered there or earlier.
    fn guards(&mut self, selector: Value, run: &[Case]) -> Vec<Value> {
        let default = run.iter().position(|case| case.is_default).unwrap_or(run.len() - 1);
        let mut guards = self.matches_so_far(selector, run[..default].iter());
        // From the default on, only the labels of later cases keep control out.
        let later = self.matches_so_far(selector, run[default + 1..].iter().rev());
        guards.extend(later.into_iter().rev().map(|skipped| self.b.unary(UnaryOp::Not, skipped)));
        guards
    }

    /// For each case, whether the selector is one of its labels or of those of the cases before.
    fn matches_so_far<'c>(&mut self, selector: Value, cases: impl Iterator<Item = &'c Case>) -> Vec<Value> {
        let mut any = self.b.bool(false);
        let including = |case: &Case| {
            for &label in &case.values {
                let label = self.b.number(label);
                let is_equal = self.b.compare(CompareOp::Eq, selector, label);
                any = self.b.binary(BinaryOp::Or, any, is_equal);
            }
            any
        };
        cases.map(including).collect()
    }
}

/// Whether it is plain to see that control never runs off the end of these statements.
fn ends_in_jump(program: &Program, statements: &[StmtId]) -> bool {
    statements.iter().rev().any(|&(mut id)| {
        loop {
            match program[id].kind {
                StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => return true,
                StmtKind::Block(list) => return ends_in_jump(program, &program[list]),
                StmtKind::If { then, otherwise: Some(otherwise), .. } if ends_in_jump(program, &[then]) => {
                    id = otherwise
                }
                _ => return false,
            }
        }
    })
}
