//! Emits variables and their accesses, long vectors, and the few others that a library's boundary needs.

use hilsa_bitcode::{self as ll, CastOp, Opcode};
use hilsa_core::Scalar;
use hilsa_core::op::AtomicOp;
use hilsa_ir::{Op, Space, Type, TypeId, Value};
use smallvec::smallvec;

use super::function::{FunctionEmitter, Operands};
use crate::analysis::size_and_alignment;
use crate::ops::ASSEMBLE;

fn is_boolean(ty: TypeId) -> bool {
    ty.numeric().is_some_and(|(scalar, _)| scalar == Scalar::Bool)
}

impl FunctionEmitter<'_, '_> {
    fn alignment(&self, ty: TypeId) -> u32 {
        size_and_alignment(&self.out.program.pool, ty).1
    }

    /// Makes the locals, and a variable for each matrix value that is taken apart or put together.
    pub fn allocate_variables(&mut self) {
        let (function, pool) = (self.function, &self.out.program.pool);
        function.visit_insts(function.body, &mut |value| {
            if let Op::Local(_) = function[value].op {
                self.values[value] = Some(self.allocate(pool.pointee(function[value].ty).1));
            }
        });
        let mut parameters = Vec::new();
        for (value, inst) in function.insts.iter().filter(|(_, inst)| matches!(pool.ty(inst.ty), Type::Matrix { .. })) {
            if inst.op == ASSEMBLE && self.uses[value] > 0 || self.fields_used[value] != 0 {
                let spill = self.allocate(inst.ty);
                self.spills.insert(value, spill);
                parameters.extend(inst.op.is_floating().then_some(value));
            }
        }
        parameters.into_iter().for_each(|matrix| self.spill(matrix));
    }

    fn allocate(&mut self, ty: TypeId) -> ll::Value {
        let (pointer, one) = (self.out.pointer_type(Space::Local, ty), self.out.module.i32(1));
        self.push(Opcode::Alloca { alignment: self.alignment(ty) }, pointer, &[one])
    }

    pub fn is_constant_address(&self, pointer: Value) -> bool {
        let (root, indices) = self.function.pointer_path(pointer);
        matches!(self.function[root].op, Op::Global(_))
            && indices.iter().all(|&index| self.function.constant(index).is_some())
    }

    pub fn address(&mut self, pointer: Value) -> ll::Value {
        let pool = &self.out.program.pool;
        let (root, indices) = self.function.pointer_path(pointer);
        let zero = self.out.module.i32(0);
        let mut operands: Operands = smallvec![self.value(root), zero];
        let root_type = pool.pointee(self.function[root].ty).1;
        let mut whole = root_type;
        for index in indices {
            // A matrix is a struct around its rows.
            operands.extend(matches!(pool.ty(whole), Type::Matrix { .. }).then_some(zero));
            // The validator refuses a constant index past the end, which can be left in code that never runs.
            let last = pool.part_count(whole).unwrap_or(0).saturating_sub(1);
            let fixed = self.function.number(pool, index).map(|index| (index.bits() as u32).min(last));
            operands.push(match fixed {
                Some(index) => self.out.module.i32(index),
                None => self.value(index),
            });
            whole = pool.part(whole, fixed.unwrap_or(0));
        }
        let ty = self.out.value_type(self.function[pointer].ty);
        if self.is_constant_address(pointer) {
            self.out.module.constant(ty, ll::Constant::Address(operands[..].into()))
        } else {
            // Shaders do index past the end of their own arrays, and DXC promises drivers nothing else.
            let is_plain_array = matches!(pool.ty(root_type), Type::Array(element, _) if element.is_scalar());
            self.push(Opcode::Address { in_bounds: !is_plain_array }, ty, &operands)
        }
    }

    pub fn load(&mut self, value: Value, pointer: Value) -> ll::Value {
        let pointer = self.value(pointer);
        self.load_from(pointer, self.function[value].ty)
    }

    fn load_from(&mut self, pointer: ll::Value, ty: TypeId) -> ll::Value {
        let stored = self.out.memory_type(ty);
        let loaded = self.push(Opcode::Load { alignment: self.alignment(ty) }, stored, &[pointer]);
        if is_boolean(ty) { self.cast(loaded, ty.with_component(Scalar::U32), Scalar::Bool, false) } else { loaded }
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> ll::Value {
        let pointer = self.value(pointer);
        self.store_to(pointer, value)
    }

    fn store_to(&mut self, pointer: ll::Value, value: Value) -> ll::Value {
        let ty = self.function[value].ty;
        let stored = match (self.function.constant(value), self.value(value)) {
            (Some(constant), _) => self.out.constant(constant, true),
            (None, bits) if is_boolean(ty) => self.cast(bits, ty, Scalar::U32, false),
            (None, plain) => plain,
        };
        self.push(Opcode::Store { alignment: self.alignment(ty) }, self.void, &[pointer, stored])
    }

    /// The operands after the pointer are integers, whatever it points at.
    pub fn atomic(&mut self, op: AtomicOp, value: Value, args: &[Value]) -> ll::Value {
        let (scalar, mut operands) = (self.scalar_of(value), self.operands(args));
        let ty = self.out.scalar_type(scalar);
        let space = self.out.program.pool.pointee(self.function[args[0]].ty).0;
        let pointer = self.out.pointer_type(space, TypeId::scalar(scalar));
        if self.out.value_type(self.function[args[0]].ty) != pointer {
            operands[0] = self.push(Opcode::Cast(CastOp::Bitcast), pointer, &operands[..1]);
        }
        let op = match (op, scalar.is_signed()) {
            (AtomicOp::Add, _) => ll::AtomicOp::Add,
            (AtomicOp::And, _) => ll::AtomicOp::And,
            (AtomicOp::Or, _) => ll::AtomicOp::Or,
            (AtomicOp::Xor, _) => ll::AtomicOp::Xor,
            (AtomicOp::Min, true) => ll::AtomicOp::Min,
            (AtomicOp::Min, false) => ll::AtomicOp::UMin,
            (AtomicOp::Max, true) => ll::AtomicOp::Max,
            (AtomicOp::Max, false) => ll::AtomicOp::UMax,
            (AtomicOp::Exchange, _) => ll::AtomicOp::Xchg,
            (AtomicOp::CompareExchange, _) => {
                let fields = [ty, self.out.scalar_type(Scalar::Bool)];
                let outcome = self.out.module.struct_type("", &fields);
                let outcome = self.push(Opcode::CompareExchange, outcome, &operands);
                return if self.uses[value] == 0 {
                    outcome
                } else {
                    self.push(Opcode::ExtractValue(0), ty, &[outcome])
                };
            }
        };
        self.push(Opcode::Atomic(op), ty, &operands)
    }

    /// Stores a matrix whose rows are wanted: the validator lets nothing be extracted from the value.
    pub fn spill(&mut self, matrix: Value) {
        if let Some(&spill) = self.spills.get(&matrix) {
            self.store_to(spill, matrix);
        }
    }

    fn spilled_row(&mut self, matrix: Value, row: u32) -> ll::Value {
        let ty = self.out.pointer_type(Space::Local, self.out.program.pool.part(self.function[matrix].ty, 0));
        let [zero, row] = [0, row].map(|index| self.out.module.i32(index));
        self.push(Opcode::Address { in_bounds: true }, ty, &[self.spills[&matrix], zero, zero, row])
    }

    pub fn extract(&mut self, value: Value, whole: Value, part: u32) -> ll::Value {
        let (ty, operand) = (self.function[value].ty, self.value(whole));
        match self.out.program.pool.ty(self.function[whole].ty) {
            Type::Vector(..) => {
                let index = self.out.module.i32(part);
                self.move_lanes(Opcode::ExtractElement, value, &[operand, index])
            }
            Type::Matrix { .. } => {
                let row = self.spilled_row(whole, part);
                self.load_from(row, ty)
            }
            _ => self.push_as(Opcode::ExtractValue(part), ty, &[operand]),
        }
    }

    /// Moving components in and out of vectors needs no feature, so it goes straight into the body.
    pub fn move_lanes(&mut self, opcode: Opcode, value: Value, operands: &[ll::Value]) -> ll::Value {
        let ty = self.out.value_type(self.function[value].ty);
        self.body.push(opcode, ty, operands)
    }

    pub fn assemble(&mut self, value: Value, parts: &[Value]) -> ll::Value {
        let ty = self.function[value].ty;
        if ty.is_vector() {
            let is_splat = ty.is_long_vector() && parts.iter().all(|&part| part == parts[0]);
            let whole = self.out.value_type(ty);
            let start = self.out.module.undef(whole);
            let filled = (0..).zip(if is_splat { &parts[..1] } else { parts }).fold(start, |vector, (lane, &part)| {
                let operands = [vector, self.value(part), self.out.module.i32(lane)];
                self.move_lanes(Opcode::InsertElement, value, &operands)
            });
            if !is_splat {
                return filled;
            }
            let picks = self.out.vector_type(Scalar::U32, ty.lanes());
            let picks = self.out.module.constant(picks, ll::Constant::Zero);
            return self.push(Opcode::ShuffleVector, whole, &[filled, start, picks]);
        }
        for (row, &part) in (0..).zip(parts) {
            let row = self.spilled_row(value, row);
            self.store_to(row, part);
        }
        self.load_from(self.spills[&value], ty)
    }
}
