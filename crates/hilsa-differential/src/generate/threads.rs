//! Random ways for threads to part, to meet, and to share values.
//!
//! Shared memory is used in three ways that cannot race:
//! - An array has an element for each thread, its slot. Each barrier turns the slots, so that a thread then sees what
//!   another wrote.
//! - A mailbox is written by one thread between two barriers, and read by all.
//! - A tally is changed by all threads with one atomic operation that commutes.

use super::Generator;
use super::access::remainder;
use crate::number::{Operator, Scalar};
use crate::program::{BufferKind, Expr, ExprKind, Kind, Stmt, Storage, VariableId};
use crate::threads::{ATOMICS, Atomic, BALLOT, BARRIERS, Barrier, GROUP_BARRIER, MAXIMUM, Signature, WAVE_OPERATIONS};
use crate::types::{Shape, Type};

/// A value that the program's inputs do not hold, though no compiler can know.
const ABSENT: i128 = 0x1234_5678;

fn uint(value: usize) -> Expr {
    Expr::literal(Scalar::UINT, value as i128)
}

fn thread() -> Expr {
    Expr::new(ExprKind::Thread, Type::UINT, [])
}

fn arithmetic(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::new(ExprKind::Binary(operator), Type::UINT, [left, right])
}

fn equals(left: Expr, right: Expr) -> Expr {
    Expr::new(ExprKind::Compare("==", i128::eq), Type::BOOL, [left, right])
}

fn only_if(condition: Expr, stmt: Stmt) -> Stmt {
    Stmt::If { attribute: "", condition, then: vec![stmt], otherwise: Vec::new() }
}

impl Generator {
    pub(super) fn has_threads(&self) -> bool {
        self.program.kind != Kind::Single
    }

    /// A `uint` that differs between threads, and sometimes between the iterations of a loop.
    pub(super) fn varying(&mut self) -> Expr {
        let offset = if self.counters.is_empty() || self.one_in(3) {
            uint(self.rng.usize(..16))
        } else {
            let counter = self.pick(&self.counters.clone());
            self.variable(counter)
        };
        let sum = arithmetic(self.pick(&[Operator::Add, Operator::Xor]), thread(), offset);
        if self.one_in(3) { sum } else { self.input(sum) }
    }

    fn input(&self, index: Expr) -> Expr {
        let inputs = self.variable(Self::INPUTS);
        let index = remainder(index, inputs.ty.leaf_count());
        Expr::new(ExprKind::Index, Type::UINT, [inputs, index])
    }

    /// A condition that is likely to part the threads.
    pub(super) fn divergent_condition(&mut self) -> Expr {
        let modulus = self.rng.usize(2..6);
        let operands = [remainder(self.varying(), modulus), uint(self.rng.usize(1..modulus))];
        Expr::new(
            self.pick(&[ExprKind::Compare("<", i128::lt), ExprKind::Compare(">=", i128::ge)]),
            Type::BOOL,
            operands,
        )
    }

    /// A `return` that few threads take, or none. It shapes the control flow, and leaves the rest of the code to run.
    pub(super) fn rare_return(&mut self) -> Stmt {
        let condition = if self.one_in(4) {
            equals(thread(), uint(self.rng.usize(..self.program.kind.threads())))
        } else {
            let index = self.varying();
            equals(self.input(index), Expr::literal(Scalar::UINT, ABSENT))
        };
        only_if(condition, self.return_statement())
    }

    pub(super) fn wave_operation(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let (scalar, shape) =
            ty.numeric().filter(|row| self.program.kind == Kind::Wave && !self.avoids_as_operand(row.1))?;
        let suits = |signature| match signature {
            Signature::Same(takes) => takes(scalar),
            Signature::Indexed => true,
            Signature::Comparison => scalar == Scalar::BOOL,
            Signature::Vote(result) | Signature::Query(result) => *ty == Type::scalar(result),
        };
        let operation = self.pick(&WAVE_OPERATIONS.into_iter().filter(|it| suits(it.signature)).collect::<Vec<_>>());
        let operands = match operation.signature {
            Signature::Same(_) => vec![self.expression(ty, depth)],
            Signature::Indexed => {
                let last_lane = Expr::new(ExprKind::Wave(&MAXIMUM), Type::UINT, [thread()]);
                let lane = if self.rng.bool() { last_lane } else { self.below(self.program.kind.threads(), 1) };
                vec![self.expression(ty, depth), lane]
            }
            Signature::Comparison => {
                let scalar = Some(self.scalar()).filter(|scalar| scalar.is_integer()).unwrap_or(Scalar::UINT);
                vec![self.expression(&Type::Numeric(scalar, shape), depth)]
            }
            Signature::Vote(_) => vec![self.expression(&Type::BOOL, depth)],
            Signature::Query(_) => Vec::new(),
        };
        Some(Expr::new(ExprKind::Wave(operation), ty.clone(), operands))
    }

    /// Emits something that shows which lanes are here together.
    pub(super) fn convergence_check(&mut self) -> Option<Stmt> {
        if self.program.kind != Kind::Wave || self.summary.is_pure || self.one_in(3) {
            return None;
        }
        let ballot = Expr::new(ExprKind::Wave(&BALLOT), Type::UINT, [Expr::literal(Scalar::BOOL, 1)]);
        Some(Stmt::Emit(if self.one_in(4) { self.wave_operation(&Type::UINT, 0)? } else { ballot }))
    }

    fn barrier(&mut self, barrier: &'static Barrier) -> Stmt {
        self.summary.has_barrier = true;
        let turn = self.rng.usize(..self.program.kind.threads());
        Stmt::Expr(Expr::new(ExprKind::Barrier { barrier, turn }, Type::BOOL, []))
    }

    pub(super) fn declare_shared_memory(&mut self) {
        for _ in 0..self.rng.usize(..3) {
            let element = self.any_type();
            let slots = self.declare(Type::Array(element.into(), self.program.kind.threads()), Storage::Shared, true);
            self.slotted.push(slots);
        }
        if self.rng.bool() {
            let ty = self.any_type();
            self.mailbox = Some(self.declare(ty, Storage::Shared, false));
        }
        for _ in 0..self.rng.usize(..4) {
            let kind = self.buffer_kind();
            let storage = self.pick(&[Storage::Shared, Storage::Buffer { kind, writable: true }]);
            let scalar = if kind == BufferKind::Bytes { Scalar::UINT } else { self.pick(&[Scalar::INT, Scalar::UINT]) };
            let words =
                self.declare(Type::Array(Type::scalar(scalar).into(), self.program.kind.threads()), storage, false);
            self.visible.pop();
            if self.one_in(3) {
                self.visible.push((words, true));
                self.slotted.push(words);
                continue;
            }
            let atomic = self.pick(&ATOMICS.iter().filter(|atomic| atomic.commutes()).collect::<Vec<_>>());
            self.tallies.push((words, atomic));
        }
    }

    /// Gives all group-shared memory a value.
    pub(super) fn initialize_shared_memory(&mut self) -> Vec<Stmt> {
        let mut body = Vec::new();
        for id in 0..self.program.variables.len() {
            if self.program.variables[id].storage != Storage::Shared {
                continue;
            }
            let is_whole = !self.has_threads() || self.mailbox == Some(id);
            let target = if is_whole { self.variable(id) } else { self.own_slot(self.variable(id)) };
            let value = if self.has_threads() { self.varying() } else { uint(self.rng.usize(..2)) };
            let value = arithmetic(Operator::And, value, uint(3)).cast(target.ty.clone());
            let store = Stmt::Expr(Expr::new(ExprKind::Assign, target.ty.clone(), [target, value]));
            body.push(if self.mailbox == Some(id) { only_if(equals(thread(), uint(0)), store) } else { store });
        }
        if self.has_threads() && !body.is_empty() {
            body.push(self.barrier(&GROUP_BARRIER));
        }
        body
    }

    pub(super) fn own_slot(&self, array: Expr) -> Expr {
        let (element, _) = array.ty.elements().expect("slots are the elements of an array");
        let memory = self.storage(&array).memory().expect("slots are in shared memory");
        Expr::new(ExprKind::Index, element, [array, Expr::new(ExprKind::Slot(memory), Type::UINT, [])])
    }

    /// Something that other threads will see.
    pub(super) fn communication(&mut self) -> Vec<Stmt> {
        match (self.rng.u8(..6), self.mailbox) {
            _ if self.summary.is_pure => Vec::new(),
            (0 | 1, _) if self.is_uniform => {
                let barrier = self.pick(&BARRIERS);
                vec![self.barrier(barrier)]
            }
            (2, Some(mailbox)) if self.is_uniform => self.send(mailbox),
            (3, _) if self.is_uniform => self.read_tallies(),
            (4, _) if !self.slotted.is_empty() => {
                let slots = self.slotted[self.slotted.len() - 1];
                self.atomic(&self.own_slot(self.variable(slots))).unwrap_or_default()
            }
            _ if self.tallies.is_empty() => Vec::new(),
            _ => {
                let (tally, atomic) = self.pick(&self.tallies.clone());
                let (tally, length) = (self.variable(tally), self.program.kind.threads());
                let target =
                    Expr::new(ExprKind::Index, Type::scalar(tally.ty.leaves()[0]), [tally, self.below(length, 1)]);
                self.atomic_statements(atomic, target, false)
            }
        }
    }

    fn send(&mut self, mailbox: VariableId) -> Vec<Stmt> {
        let (part, target) = (self.leaf(self.variable(mailbox), 0), self.variable(mailbox));
        let sender = equals(thread(), uint(self.rng.usize(..self.program.kind.threads())));
        let store = only_if(sender, Stmt::Expr(self.modification(target)));
        // The same place is read on both sides, where a compiler must not take one value for the other.
        vec![
            Stmt::Emit(part.clone()),
            self.barrier(&GROUP_BARRIER),
            store,
            self.barrier(&GROUP_BARRIER),
            Stmt::Emit(part),
        ]
    }

    /// Those in buffers are checked when the program has ended.
    pub(super) fn read_tallies(&mut self) -> Vec<Stmt> {
        let tallies = self.tallies.iter().map(|&(tally, _)| self.variable(tally));
        let shared = tallies.filter(|tally| self.storage(tally) == Storage::Shared);
        let mut reads: Vec<_> = shared.map(|tally| Stmt::Emit(self.own_slot(tally))).collect();
        if !reads.is_empty() {
            reads.insert(0, self.barrier(&GROUP_BARRIER));
            reads.push(self.barrier(&GROUP_BARRIER));
        }
        reads
    }

    /// An atomic operation, if this is a place for one.
    pub(super) fn atomic(&mut self, target: &Expr) -> Option<Vec<Stmt>> {
        let storage = self.storage(target.root());
        let is_word = match storage {
            Storage::Buffer { kind: BufferKind::Bytes, .. } => target.ty == Type::UINT,
            _ => matches!(target.ty, Type::Numeric(Scalar::INT | Scalar::UINT, Shape::Scalar)),
        };
        let is_whole = target.operands.first().is_none_or(|base| base.ty.numeric().is_none()) && !target.is_bit_field();
        (storage.memory().is_some() && is_word && is_whole && !self.one_in(4)).then(|| {
            let atomic = &ATOMICS[self.rng.usize(..ATOMICS.len())];
            let has_original = atomic.has_original.unwrap_or(self.rng.bool());
            self.atomic_statements(atomic, target.clone(), has_original)
        })
    }

    fn atomic_statements(&mut self, atomic: &'static Atomic, target: Expr, has_original: bool) -> Vec<Stmt> {
        let ty = target.ty.clone();
        let mut operands: Vec<_> = (0..atomic.arity).map(|_| self.expression(&ty, 1)).collect();
        operands.insert(0, target);
        let original = has_original.then(|| self.declare(ty.clone(), Storage::Local, true));
        operands.extend(original.map(|id| self.variable(id)));
        let declaration = original.map(|id| Stmt::Declare(id, Expr::ones(&ty)));
        declaration.into_iter().chain([Stmt::Expr(Expr::new(ExprKind::Atomic(atomic), ty, operands))]).collect()
    }
}
