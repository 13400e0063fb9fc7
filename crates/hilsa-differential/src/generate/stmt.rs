//! Random statements.

use super::Generator;
use super::access::Purpose;
use crate::number::{Operator, Scalar};
use crate::program::{BufferKind, Case, Expr, ExprKind, LoopForm, Stmt, Storage, Variable, VariableId};
use crate::types::{Shape, Type};

const MOST_DEPTH: u32 = 3;
const MOST_ITERATIONS: usize = 4;

const ATOMICS: [ExprKind; 4] = [
    ExprKind::Atomic("InterlockedAdd", Operator::Add),
    ExprKind::Atomic("InterlockedAnd", Operator::And),
    ExprKind::Atomic("InterlockedOr", Operator::Or),
    ExprKind::Atomic("InterlockedXor", Operator::Xor),
];

/// What lies around a statement.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    depth: u32,
    can_break: bool,
    can_continue: bool,
}

impl Generator {
    /// The variables that they declare stay in scope.
    pub(super) fn statements(&mut self, count: usize, nesting: Nesting) -> Vec<Stmt> {
        (0..count).filter_map(|_| self.statement(nesting)).collect()
    }

    fn block(&mut self, nesting: Nesting, jump_odds: usize) -> Vec<Stmt> {
        let (outer, count) = (self.visible.len(), self.rng.usize(..4));
        let mut block = self.statements(count, Nesting { depth: nesting.depth + 1, ..nesting });
        block.extend(self.observations(outer));
        if self.one_in(jump_odds) {
            block.extend(self.jump(nesting));
        }
        self.visible.truncate(outer);
        block
    }

    /// Emits some leaves of the writable variables that are visible from this position on.
    pub(super) fn observations(&mut self, first: usize) -> Vec<Stmt> {
        let mut emits = Vec::new();
        for (id, is_writable) in self.visible.clone().split_off(first) {
            let variable = self.variable(id);
            if is_writable && !self.summary.is_pure && !matches!(self.storage(&variable), Storage::Buffer { .. }) {
                emits.extend((0..variable.ty.leaf_count().min(3)).map(|_| Stmt::Emit(self.leaf(variable.clone(), 0))));
            }
        }
        emits
    }

    fn jump(&mut self, nesting: Nesting) -> Option<Stmt> {
        match self.rng.u8(..5) {
            0 | 1 if nesting.can_break => Some(Stmt::Break),
            2 | 3 if nesting.can_continue => Some(Stmt::Continue),
            // Leaving the entry point early would leave most of it untested.
            _ => (self.function.result.is_some() || self.one_in(6)).then(|| self.return_statement()),
        }
    }

    pub(super) fn return_statement(&mut self) -> Stmt {
        Stmt::Return(self.function.result.clone().map(|ty| self.converted(&ty, 2)))
    }

    fn statement(&mut self, nesting: Nesting) -> Option<Stmt> {
        self.summary.work += self.repeats;
        let depth = self.rng.u32(1..4);
        match self.rng.u8(..if nesting.depth < MOST_DEPTH { 21 } else { 14 }) {
            0..4 => Some(self.declaration(depth)),
            4..9 => self
                .any_access(Purpose::Replace, 2)
                .map(|target| Stmt::Expr(self.atomic(&target).unwrap_or_else(|| self.modification(target)))),
            9..12 => self.call(None, false, 1).map(Stmt::Expr),
            12 => {
                let ty = Type::scalar(self.scalar());
                (!self.summary.is_pure).then(|| Stmt::Emit(self.expression(&ty, depth)))
            }
            13 if !self.stacks.is_empty() && !self.summary.is_pure && self.rng.bool() => {
                let stack = self.pick(&self.stacks.clone());
                Some(self.stack_statement(stack))
            }
            13 => self.binding(),
            14..18 => Some(self.branch(nesting)),
            18 | 19 => (self.repeats <= MOST_ITERATIONS).then(|| self.repetition(nesting)),
            _ => Some(self.switch(nesting)),
        }
    }

    fn declaration(&mut self, depth: u32) -> Stmt {
        let ty = self.any_type();
        let value = if ty.numeric().is_none() && self.rng.bool() {
            Expr::new(ExprKind::List, ty.clone(), self.pieces(&ty, None, 0))
        } else {
            self.sequenced(&ty, depth)
        };
        Stmt::Declare(self.declare(ty, Storage::Local, true), value)
    }

    /// Appends to a stack, or consumes from it into a new variable.
    pub(super) fn stack_statement(&mut self, stack: VariableId) -> Stmt {
        let Variable { ty, storage, .. } = &self.program.variables[stack];
        let (element, _) = ty.elements().expect("a stack has the type of an array");
        if *storage == (Storage::Stack { grows: true }) {
            Stmt::Expr(Expr::new(ExprKind::Append(stack), Type::BOOL, [self.converted(&element, 2)]))
        } else {
            let value = Expr::new(ExprKind::Consume(stack), element.clone(), []);
            Stmt::Declare(self.declare(element, Storage::Local, true), value)
        }
    }

    /// Declares or changes a local variable that names one of two buffers.
    fn binding(&mut self) -> Option<Stmt> {
        let variables = &self.program.variables;
        let twins = |first: usize, second: usize| {
            let (one, other) = (&variables[first], &variables[second]);
            first != second
                && matches!(one.storage, Storage::Buffer { .. })
                && one.storage == other.storage
                && one.ty == other.ty
        };
        let visible = || self.visible.iter().map(|&(id, _)| id);
        let pairs: Vec<_> = visible()
            .flat_map(|first| visible().map(move |second| [first, second]))
            .filter(|&[a, b]| twins(a, b))
            .collect();
        let buffers = (!pairs.is_empty()).then(|| self.pick(&pairs))?;
        let condition = self.expression(&Type::BOOL, 1);
        let Variable { ty, storage, is_alias, .. } = self.program.variables[buffers[0]].clone();
        if is_alias {
            return Some(Stmt::Bind { alias: buffers[0], declares: false, condition, buffers });
        }
        let alias = self.declare(ty, storage, matches!(storage, Storage::Buffer { writable: true, .. }));
        self.program.variables[alias].is_alias = true;
        Some(Stmt::Bind { alias, declares: true, condition, buffers })
    }

    /// Some way of changing a place.
    pub(super) fn modification(&mut self, target: Expr) -> Expr {
        let (ty, storage) = (target.ty.clone(), self.storage(target.root()));
        let is_bytes = matches!(storage, Storage::Buffer { kind: BufferKind::Bytes, .. });
        let operator = ty.numeric().and_then(|(scalar, _)| self.operator(scalar)).filter(|_| !is_bytes);
        let (kind, value) = match (operator, self.rng.u8(..6)) {
            (Some(_), 0) => {
                let by = self.pick(&[Operator::Add, Operator::Sub]);
                (ExprKind::Step { by, is_postfix: self.rng.bool() }, None)
            }
            (Some(operator), 1..3) => (ExprKind::Update(operator), Some(self.right_operand(operator, &ty, 2))),
            _ => (ExprKind::Assign, Some(self.converted(&ty, 2))),
        };
        Expr::new(kind, ty, [target].into_iter().chain(value).collect::<Vec<_>>())
    }

    /// An atomic operation, if this is a place for one.
    fn atomic(&mut self, target: &Expr) -> Option<Expr> {
        let storage = self.storage(target.root());
        let is_shared = matches!(storage, Storage::Shared | Storage::Buffer { kind: BufferKind::Structured, .. });
        let is_word = matches!(target.ty, Type::Numeric(Scalar::INT | Scalar::UINT, Shape::Scalar));
        let is_whole = target.operands.first().is_none_or(|base| base.ty.numeric().is_none()) && !target.is_bit_field();
        (is_shared && is_word && is_whole && self.rng.bool()).then(|| {
            let operands = [target.clone(), self.expression(&target.ty, 1)];
            Expr::new(self.pick(&ATOMICS), target.ty.clone(), operands)
        })
    }

    fn branch(&mut self, nesting: Nesting) -> Stmt {
        let attribute = self.pick(&["", "", "", "[branch] ", "[flatten] "]);
        let (condition, then) = (self.sequenced(&Type::BOOL, 2), self.block(nesting, 3));
        let otherwise = match self.rng.u8(..5) {
            0 => vec![self.branch(nesting)],
            1 | 2 => self.block(nesting, 4),
            _ => Vec::new(),
        };
        Stmt::If { attribute, condition, then, otherwise }
    }

    fn repetition(&mut self, nesting: Nesting) -> Stmt {
        let form = self.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::Do]);
        self.repeats *= MOST_ITERATIONS;
        let limit = self.below(MOST_ITERATIONS + 1, 2);
        let unroll = if matches!(limit.kind, ExprKind::Literal(_)) { "[unroll] " } else { "" };
        let attribute = self.pick(&["", "[loop] ", unroll]);
        let counter = self.declare(Type::UINT, Storage::Local, false);
        let body = self.block(Nesting { can_break: true, can_continue: true, ..nesting }, 12);
        self.visible.pop();
        self.repeats /= MOST_ITERATIONS;
        Stmt::Loop { attribute, form, counter, limit, body }
    }

    fn switch(&mut self, nesting: Nesting) -> Stmt {
        let selector = self.below(6, 3);
        let mut labels: Vec<_> = (0..5).map(Some).chain([None]).collect();
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=labels.len()));
        let case = |label| {
            let mut body = self.block(Nesting { can_break: true, ..nesting }, 5);
            body.extend(self.rng.bool().then_some(Stmt::Break));
            Case { label, body }
        };
        Stmt::Switch(selector, labels.into_iter().map(case).collect())
    }
}
