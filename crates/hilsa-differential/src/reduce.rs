//! Shrinks a failing program, one small step at a time, for as long as it goes on failing.

use crate::evaluate;
use crate::program::{Expr, ExprKind, Passing, Program, Stmt, visit_blocks, visit_exprs};

/// Tries a change at each site in turn, counting down to the one that it should make.
type Pass = fn(&Program, &mut Vec<Stmt>, &mut Countdown);

const PASSES: [Pass; 5] = [remove_half, remove_statement, remove_case, unwrap_statement, simplify_expression];

struct Countdown(isize);

impl Countdown {
    fn is_due(&mut self) -> bool {
        self.0 -= 1;
        self.0 == -1
    }
}

pub fn reduce(mut program: Program, mut still_fails: impl FnMut(&Program) -> bool) -> Program {
    loop {
        let mut has_shrunk = false;
        for pass in PASSES {
            let mut site = 0;
            while let Some(candidate) = changed(&program, pass, site) {
                if evaluate::run(&candidate).is_ok() && still_fails(&candidate) {
                    (program, has_shrunk) = (candidate, true);
                } else {
                    site += 1;
                }
            }
        }
        if !has_shrunk {
            return program;
        }
    }
}

/// Callers come first, since dropping a call may drop a whole function.
fn changed(program: &Program, pass: Pass, site: isize) -> Option<Program> {
    let (mut candidate, mut countdown) = (program.clone(), Countdown(site));
    let mut is_called = vec![false; program.functions.len()];
    for (id, function) in candidate.functions.iter_mut().enumerate().rev() {
        if is_called[id] || id == program.functions.len() - 1 {
            pass(program, &mut function.body, &mut countdown);
            visit_all(&mut function.body, |expr| {
                if let ExprKind::Call(callee) = expr.kind {
                    is_called[callee] = true;
                }
            });
        }
    }
    (countdown.0 < 0).then_some(candidate)
}

fn visit_all(block: &mut Vec<Stmt>, mut visit: impl FnMut(&Expr)) {
    visit_exprs(block, &mut |expr| expr.visit(&mut visit));
}

fn mentions(block: &mut Vec<Stmt>, variable: usize) -> bool {
    let mut found = false;
    visit_all(block, |expr| found |= matches!(expr.kind, ExprKind::Variable(id) if id == variable));
    visit_blocks(block, &mut |block| {
        found |= block.iter().any(|stmt| matches!(stmt, Stmt::Bind { buffers, .. } if buffers.contains(&variable)));
    });
    found
}

/// Whether the rest of a block is well-formed and well-defined without a statement.
fn is_removable(stmt: &Stmt, rest: &mut Vec<Stmt>) -> bool {
    match *stmt {
        Stmt::Declare(variable, _) | Stmt::Bind { alias: variable, declares: true, .. } => !mentions(rest, variable),
        Stmt::Initialize(..) => false,
        Stmt::Return(Some(_)) => !rest.is_empty(),
        _ => true,
    }
}

fn remove_half(_: &Program, body: &mut Vec<Stmt>, countdown: &mut Countdown) {
    visit_blocks(body, &mut |block| {
        for half in [block.len() / 2..block.len(), 0..block.len() / 2] {
            let mut rest = Vec::new();
            for (index, stmt) in block.iter().enumerate().rev() {
                if !half.contains(&index) || !is_removable(stmt, &mut rest) {
                    rest.insert(0, stmt.clone());
                }
            }
            if rest.len() + 2 <= block.len() && countdown.is_due() {
                return *block = rest;
            }
        }
    });
}

fn remove_statement(_: &Program, body: &mut Vec<Stmt>, countdown: &mut Countdown) {
    visit_blocks(body, &mut |block| {
        let is_chosen =
            |&index: &usize| is_removable(&block[index], &mut block[index + 1..].to_vec()) && countdown.is_due();
        if let Some(index) = (0..block.len()).rev().find(is_chosen) {
            block.remove(index);
        }
    });
}

fn remove_case(_: &Program, body: &mut Vec<Stmt>, countdown: &mut Countdown) {
    visit_blocks(body, &mut |block| {
        for stmt in block {
            if let Stmt::Switch(_, cases) = stmt
                && cases.len() > 1
            {
                cases.retain(|_| !countdown.is_due());
            }
        }
    });
}

/// Replaces an `if` by one of its arms, or a loop or switch by a body that does not depend on it.
fn unwrap_statement(_: &Program, body: &mut Vec<Stmt>, countdown: &mut Countdown) {
    visit_blocks(body, &mut |block| {
        for index in 0..block.len() {
            let mut stmt = block[index].clone();
            let is_branch = matches!(stmt, Stmt::If { .. });
            let counter = if let Stmt::Loop { counter, .. } = stmt { Some(counter) } else { None };
            for inner in stmt.parts_mut().1 {
                let mut jumps = false;
                visit_blocks(inner, &mut |it| {
                    jumps |= it.iter().any(|stmt| matches!(stmt, Stmt::Break | Stmt::Continue))
                });
                if (is_branch || !jumps) && !counter.is_some_and(|it| mentions(inner, it)) && countdown.is_due() {
                    block.splice(index..=index, inner.drain(..));
                    return;
                }
            }
        }
    });
}

fn simplify_expression(program: &Program, body: &mut Vec<Stmt>, countdown: &mut Countdown) {
    visit_exprs(body, &mut |expr| simplify(program, expr, false, countdown));
}

/// Replaces a value by a constant, or by one of its operands.
fn simplify(program: &Program, expr: &mut Expr, is_place: bool, countdown: &mut Countdown) {
    let is_constant = |expr: &Expr| matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Unsuffixed(_));
    if is_constant(expr) || matches!(expr.kind, ExprKind::Cast { .. }) && is_constant(&expr.operands[0]) {
        return;
    }
    if !is_place {
        let can_stand_in = |it: &&Expr| {
            it.ty == expr.ty
                && !it.is_bit_field()
                && !matches!(it.kind, ExprKind::Cast { is_written: false } | ExprKind::Unsuffixed(_))
        };
        let mut simpler = [Expr::ones(&expr.ty)].into_iter().chain(expr.operands.iter().filter(can_stand_in).cloned());
        if let Some(replacement) = simpler.find(|_| countdown.is_due()) {
            return *expr = replacement;
        }
    }
    for position in 0..expr.operands.len() {
        let is_place = match expr.kind {
            ExprKind::Call(callee) => {
                let callee = &program.functions[callee];
                let parameter = position.checked_sub(callee.this.is_some().into());
                parameter.is_none_or(|parameter| callee.parameters[parameter].1 != Passing::In)
            }
            ExprKind::Assign | ExprKind::Update(_) | ExprKind::Step { .. } => position == 0,
            ExprKind::Atomic(atomic) => position == 0 || position > atomic.arity,
            _ => position == 0 && expr.is_projection(),
        };
        simplify(program, &mut expr.operands[position], is_place, countdown);
    }
}
