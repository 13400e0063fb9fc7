//! Random statements.

use super::access::{Purpose, remainder};
use super::{DxcFault, Generator};
use crate::number::Operator;
use crate::program::{BufferKind, Case, Expr, ExprKind, LoopForm, Stmt, Storage, Variable, VariableId};
use crate::types::Type;

const MAX_DEPTH: u32 = 3;
const MAX_ITERATIONS: usize = 4;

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
        (0..count).flat_map(|_| self.statement(nesting)).collect()
    }

    fn block(&mut self, nesting: Nesting, jump_odds: usize) -> Vec<Stmt> {
        let (outer, count) = (self.visible.len(), self.rng.usize(..4));
        let mut block = self.statements(count, Nesting { depth: nesting.depth + 1, ..nesting });
        block.extend(self.observations(outer));
        if self.one_in(jump_odds) {
            block.extend(self.convergence_check());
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
            _ if self.function.result.is_some() || self.one_in(6) => Some(self.return_statement()),
            _ => self.has_threads().then(|| self.rare_return()),
        }
    }

    /// Some threads jump, and the others go on.
    fn divergent_jump(&mut self, nesting: Nesting) -> Vec<Stmt> {
        let condition = self.divergent_condition();
        let then = self.convergence_check().into_iter().chain(self.jump(nesting)).collect();
        let branch = Stmt::If { attribute: "", condition, then, otherwise: Vec::new() };
        [branch].into_iter().chain(self.convergence_check()).collect()
    }

    pub(super) fn return_statement(&mut self) -> Stmt {
        Stmt::Return(self.function.result.clone().map(|ty| self.converted(&ty, 2)))
    }

    fn statement(&mut self, nesting: Nesting) -> Vec<Stmt> {
        self.summary.work += self.repeats;
        if self.has_threads() && self.one_in(7) {
            return self.communication();
        }
        if self.has_threads() && (nesting.can_continue || self.function.result.is_some()) && self.one_in(5) {
            return self.divergent_jump(nesting);
        }
        let depth = self.rng.u32(1..4);
        let stmt = match self.rng.u8(..if nesting.depth < MAX_DEPTH { 22 } else { 15 }) {
            0..4 => {
                let ty = self.any_type();
                Some(self.declaration(ty, depth))
            }
            4..9 => {
                let Some(target) = self.any_access(Purpose::Replace, 2) else { return Vec::new() };
                return self.atomic(&target).unwrap_or_else(|| vec![Stmt::Expr(self.modification(target))]);
            }
            9..12 => self.call(None, false, 1).map(Stmt::Expr),
            12 => {
                let ty = Type::scalar(self.scalar());
                (!self.summary.is_pure).then(|| Stmt::Emit(self.expression(&ty, depth)))
            }
            13 if !self.stacks.is_empty() && !self.summary.is_pure && self.rng.bool() => {
                let stack = self.pick(&self.stacks.clone());
                Some(self.stack_statement(stack))
            }
            13 if self.has_threads() => (nesting.depth > 0).then(|| self.rare_return()),
            13 => self.binding(),
            14 => return self.precise_method_call().unwrap_or_default(),
            18 if self.has_threads() && self.repeats == 1 => Some(self.repetition(nesting)),
            15..19 => Some(self.branch(nesting)),
            19 | 20 => (self.repeats <= MAX_ITERATIONS).then(|| self.repetition(nesting)),
            _ => Some(self.switch(nesting)),
        };
        let may_part = matches!(stmt, Some(Stmt::If { .. } | Stmt::Loop { .. } | Stmt::Switch(..) | Stmt::Expr(_)));
        stmt.into_iter().chain(if may_part { self.convergence_check() } else { None }).collect()
    }

    fn declaration(&mut self, ty: Type, depth: u32) -> Stmt {
        // A list does not convert numbers to enums.
        let value = if ty.numeric().is_none() && !ty.has_enum() && !self.avoids_filling(&ty) && self.rng.bool() {
            let pieces = match self.avoids(DxcFault::FlatteningCasts) {
                true => ty.leaf_types().iter().map(|leaf| self.constant(leaf)).collect(),
                false => self.pieces(&ty, None, 0),
            };
            Expr::new(ExprKind::List, ty.clone(), pieces)
        } else {
            self.sequenced(&ty, depth)
        };
        let variable = self.declare(ty, Storage::Local, true);
        self.program.variables[variable].is_precise = self.one_in(12);
        Stmt::Declare(variable, value)
    }

    /// Declares a `precise` struct, and calls one of its methods.
    fn precise_method_call(&mut self) -> Option<Vec<Stmt>> {
        let functions = self.program.functions.iter().enumerate().filter(|&(id, _)| self.can_call(id));
        let methods: Vec<_> = functions.filter_map(|(id, function)| Some((id, function.this.clone()?))).collect();
        let (method, this) = (!methods.is_empty()).then(|| self.pick(&methods))?;
        let declaration = self.declaration(Type::Struct(this), 1);
        let object = self.program.variables.len() - 1;
        self.program.variables[object].is_precise = true;
        let call = self.call_of(method, Some(self.variable(object)), 1);
        Some([declaration].into_iter().chain(call.map(Stmt::Expr)).collect())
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
            (Some(_), 0) if !self.is_only_assigned(&target) => {
                let by = self.pick(&[Operator::Add, Operator::Sub]);
                (ExprKind::Step { by, is_postfix: self.rng.bool() }, None)
            }
            (Some(operator), 1..3) => (ExprKind::Update(operator), Some(self.right_operand(operator, &ty, 2))),
            _ => {
                let value = self.converted(&ty, 2);
                let is_static = |expr: &Expr| matches!(self.storage(expr.root()), Storage::Static { writable: true });
                let may_be_itself = ty.numeric().is_none() && is_static(&target) && is_static(&value);
                let is_avoided = may_be_itself && self.avoids(DxcFault::SelfAssignment);
                (ExprKind::Assign, Some(if is_avoided { self.constant(&ty) } else { value }))
            }
        };
        Expr::new(kind, ty, [target].into_iter().chain(value).collect::<Vec<_>>())
    }

    fn branch(&mut self, nesting: Nesting) -> Stmt {
        let attribute = self.pick(&["", "", "", "[branch] ", "[flatten] "]);
        let was_uniform = std::mem::take(&mut self.is_uniform);
        let condition = if self.has_threads() && !self.one_in(3) {
            self.divergent_condition()
        } else {
            self.sequenced(&Type::BOOL, 2)
        };
        let then = self.block(nesting, 3);
        let otherwise = match self.rng.u8(..5) {
            0 => vec![self.branch(nesting)],
            1 | 2 => self.block(nesting, 4),
            _ => Vec::new(),
        };
        self.is_uniform = was_uniform;
        Stmt::If { attribute, condition, then, otherwise }
    }

    fn repetition(&mut self, nesting: Nesting) -> Stmt {
        self.repeats *= MAX_ITERATIONS;
        let is_strided = self.has_threads() && self.one_in(4);
        let (form, limit) = if is_strided {
            let step = self.rng.usize(1..=self.program.kind.threads());
            (LoopForm::Strided(step), self.below(MAX_ITERATIONS * step + 1, 0))
        } else {
            let form = self.pick(&[LoopForm::For, LoopForm::For, LoopForm::While, LoopForm::Do]);
            (form, self.divergent_below(MAX_ITERATIONS + 1, 2))
        };
        let (is_counted, was_uniform) = (!is_strided && matches!(limit.kind, ExprKind::Literal(_)), self.is_uniform);
        let attribute = self.pick(&["", "[loop] ", if is_counted { "[unroll] " } else { "" }]);
        let counter = self.declare(Type::UINT, Storage::Local, false);
        self.counters.push(counter);
        self.is_uniform &= is_counted;
        let body = self.block(Nesting { can_break: true, can_continue: true, ..nesting }, 12);
        self.is_uniform = was_uniform;
        self.counters.pop();
        self.visible.pop();
        self.repeats /= MAX_ITERATIONS;
        Stmt::Loop { attribute, form, counter, limit, body }
    }

    fn switch(&mut self, nesting: Nesting) -> Stmt {
        let (selector, values) = match self.enum_type(4) {
            Some(ty @ Type::Enum(definition)) if definition.integer().bits == 32 => {
                let selector = match self.avoids(DxcFault::EnumOperands) {
                    true => remainder(self.varying(), 4).cast(ty),
                    false => self.expression(&ty, 1),
                };
                (selector, definition.values.to_vec())
            }
            _ => (self.divergent_below(6, 3), (0..5).collect()),
        };
        let mut labels: Vec<_> = values.into_iter().map(Some).chain([None]).collect();
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=labels.len()));
        let was_uniform = std::mem::take(&mut self.is_uniform);
        let case = |label| {
            let mut body = self.block(Nesting { can_break: true, ..nesting }, 5);
            body.extend(self.rng.bool().then_some(Stmt::Break));
            Case { label, body }
        };
        let cases = labels.into_iter().map(case).collect();
        self.is_uniform = was_uniform;
        Stmt::Switch(selector, cases)
    }
}
