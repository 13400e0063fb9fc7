//! Where `[unroll(N)]` ends a loop after `N` iterations; see [`Legacy::UnrollCountEndsLoop`].
//!
//! DXC does that only to a loop whose latch can leave it. Any other runs to its end. The latch holds the test of a
//! `do` loop, and that of another loop if LLVM could rotate it there, which takes a short test without branches.

use hilsa_core::op::BinaryOp;
use hilsa_core::{Legacy, Scalar};
use hilsa_ir::{self as ir, RegionId, Value};
use hilsa_sema::{ExprId, ExprKind, LoopHint, Program, StmtId, StmtKind, Storage, TypeId};

use crate::context::Lowerer;
use crate::stmt::has_continue;

/// The most instructions of a test that DXC rotates, without its branch.
const MAX_TEST_COST: u32 = 14;
const OVER_MAX_COST: u32 = MAX_TEST_COST + 1;

impl Lowerer<'_, '_> {
    /// A variable that counts the iterations left, if the loop's hint limits them.
    pub fn iteration_budget(&mut self, the_loop: StmtId) -> Option<Value> {
        let StmtKind::Loop { hint: Some(LoopHint::Unroll(Some(most))), .. } = self.program[the_loop].kind else {
            return None;
        };
        (self.cx.dialect.has(Legacy::UnrollCountEndsLoop) && leaves_from_latch(self.program, the_loop)).then(|| {
            let (budget, most) = (self.b.local(ir::TypeId::U32), self.b.u32(most));
            self.b.store(budget, most);
            budget
        })
    }

    pub fn spend_iteration(&mut self, the_loop: RegionId, budget: Value) {
        let before = self.b.load(budget);
        let left = self.b.binary_int(BinaryOp::Sub, before, 1);
        self.b.store(budget, left);
        let has_more = self.b.convert(left, Scalar::Bool);
        self.go_on_if(the_loop, has_more);
    }
}

fn leaves_from_latch(program: &Program, the_loop: StmtId) -> bool {
    let StmtKind::Loop { condition, tests_last, step, body, .. } = program[the_loop].kind else { return false };
    let is_short = |test| cost(program, test) <= MAX_TEST_COST;
    match condition.filter(|&test| !is_constant(program, test)) {
        Some(_) if tests_last => true,
        Some(test) if step.is_some() => is_short(test),
        Some(test) => {
            is_short(test) && !has_continue(program, body) && break_test(program, body, <[_]>::last).is_none()
        }
        None => break_test(program, body, <[_]>::first).is_some_and(is_short),
    }
}

/// The condition of an `if (..) break;` at one end of a statement.
fn break_test(program: &Program, statement: StmtId, end: fn(&[StmtId]) -> Option<&StmtId>) -> Option<ExprId> {
    let at_end = |mut id: StmtId| {
        while let StmtKind::Block(list) = program[id].kind {
            id = *end(&program[list])?;
        }
        Some(&program[id].kind)
    };
    match *at_end(statement)? {
        StmtKind::If { condition, then, otherwise: None, .. } if matches!(at_end(then)?, StmtKind::Break) => {
            Some(condition)
        }
        _ => None,
    }
}

fn is_constant(program: &Program, id: ExprId) -> bool {
    matches!(program[id].kind, ExprKind::Constant(_))
}

/// About how many instructions DXC has for an expression when it decides on rotation.
fn cost(program: &Program, root: ExprId) -> u32 {
    let mut total = 0;
    let mut pending = vec![(root, false)];
    while let Some((id, is_in_callee)) = pending.pop().filter(|_| total <= MAX_TEST_COST) {
        let operands = program.operands(id);
        total += match program[id].kind {
            ExprKind::Constant(_) | ExprKind::Contents(_) | ExprKind::Field { .. } => 0,
            ExprKind::Global(global) if is_in_callee && program[global].storage == Storage::Uniform => OVER_MAX_COST,
            ExprKind::ShortCircuit(..) => OVER_MAX_COST,
            ExprKind::Conditional { .. } if !operands[1..].iter().all(|&arm| is_constant(program, arm)) => {
                OVER_MAX_COST
            }
            ExprKind::Builtin(call, _) if call.has_object() => OVER_MAX_COST,
            ExprKind::Builtin(..) => 2 + operands.len() as u32,
            ExprKind::Call(callee, _) => match program[callee].body.and_then(|body| lone_result(program, body)) {
                Some(result) => {
                    pending.push((result, true));
                    0
                }
                None => OVER_MAX_COST,
            },
            ExprKind::Convert(_, from)
                if [from, id].iter().all(|&it| matches!(program[it].ty, TypeId::INT | TypeId::UINT)) =>
            {
                0
            }
            _ => 1,
        };
        pending.extend(operands.into_iter().map(|operand| (operand, is_in_callee)));
    }
    total
}

/// What a body returns, if that is all it does.
fn lone_result(program: &Program, body: StmtId) -> Option<ExprId> {
    match program[body].kind {
        StmtKind::Block(list) if program[list].len() == 1 => lone_result(program, program[list][0]),
        StmtKind::Return(value) => value,
        _ => None,
    }
}
