//! Emits calls: of `dx.op` functions, of those that make handles, and of other libraries' functions.

use hilsa_bitcode::{self as ll, Opcode};
use hilsa_core::op::{BinaryOp, UnaryOp};
use hilsa_core::{ResourceClass, ResourceId};
use hilsa_interface::Placement;
use hilsa_ir::{Flags, FunctionId, Op, TypeId, Value};

use super::Emitter;
use super::function::{FunctionEmitter, Operands};
use crate::analysis::immediate;
use crate::ops::{DxOp, Slot};
use crate::resources::{Range, first_index, properties};

/// The position of a raw load's mask among its operands.
const LOAD_MASK: usize = 3;

/// The positions of the operands that may say where an operation reaches into a raw or structured buffer.
fn buffer_coordinates(op: DxOp) -> &'static [usize] {
    use DxOp::*;
    match op {
        BufferLoad | BufferStore | RawBufferLoad | RawBufferStore | AtomicCompareExchange => &[1, 2],
        RawBufferVectorLoad | RawBufferVectorStore => &[1, 2],
        AtomicBinOp => &[2, 3],
        _ => &[],
    }
}

impl Emitter<'_> {
    fn operation(&mut self, op: DxOp, overload: Option<ll::TypeId>) -> ll::FunctionId {
        let row = op.row();
        if let Some(&known) = self.operations.get(&(row.name, overload)) {
            return known;
        }
        let name = match overload {
            Some(ty) => format!("dx.op.{}.{}", row.name, self.overload_name(ty)),
            None => format!("dx.op.{}", row.name),
        };
        let mut result = self.slot_type(row.result, overload);
        // A test or a count of a vector has one result for each component.
        if let (Slot::I1 | Slot::I32, Some((_, lanes))) = (row.result, overload.and_then(|ty| self.vector_parts(ty))) {
            result = self.module.ty(ll::Type::Vector(result, lanes));
        }
        let slots = [Slot::I32].iter().chain(row.params);
        let params: Vec<_> = slots.map(|&slot| self.slot_type(slot, overload)).collect();
        let declared = self.module.declare(&name, result, &params, row.behaviour.attributes());
        self.operations.insert((row.name, overload), declared);
        declared
    }

    fn aggregate(&mut self, slot: Slot, fields: &[ll::Value]) -> ll::Value {
        let ty = self.slot_type(slot, None);
        self.module.constant(ty, ll::Constant::Aggregate(fields.into()))
    }
}

impl FunctionEmitter<'_, '_> {
    pub fn call(&mut self, op: DxOp, overload: Option<ll::TypeId>, args: &[ll::Value]) -> ll::Value {
        debug_assert_eq!(args.len(), op.row().params.len(), "{op:?}");
        let callee = self.out.operation(op, overload);
        let mut operands = Operands::from_slice(&[ll::Value::Function(callee), self.out.module.i32(op as u32)]);
        args.iter().for_each(|&arg| operands.push(arg));
        self.push(Opcode::Call, self.out.module.signature(callee).0, &operands)
    }

    pub fn operation(&mut self, op: DxOp, value: Value, args: &[Value]) -> ll::Value {
        let (function, pool) = (self.function, &self.out.program.pool);
        let overload = match op.row().result {
            Slot::T => Some(function[value].ty),
            Slot::Texels | Slot::ConstantRow | Slot::Four => Some(pool.part(function[value].ty, 0)),
            _ => op.row().params.iter().position(|&slot| slot == Slot::T).map(|at| function[args[at]].ty),
        };
        let overload = overload.map(|ty| self.out.value_type(ty));
        let mut translate = |(&slot, &arg): (&Slot, &Value)| match slot {
            _ if function[arg].ty == TypeId::VOID => {
                let ty = self.out.slot_type(slot, overload);
                self.out.module.undef(ty)
            }
            Slot::I8 => self.out.module.int(8, immediate(pool, function, arg).into()),
            Slot::NodeOutputInfo | Slot::NodeRecordsInfo => {
                let word =
                    |lane| function.constant(arg).and_then(|words| pool.lane(words, lane)).expect("two constants");
                let words = [0, 1].map(|lane| self.out.number(word(lane)));
                self.out.aggregate(slot, &words)
            }
            _ => self.value(arg),
        };
        let mut operands: Operands = op.row().params.iter().zip(args).map(&mut translate).collect();
        for &position in buffer_coordinates(op) {
            if self.may_pass_for_sum(args[position]) {
                let (add, zero) = (Opcode::Binary { op: ll::BinaryOp::Add, fast: false }, self.out.module.i32(0));
                operands[position] = self.push_as(add, TypeId::U32, &[operands[position], zero]);
            }
        }
        if op == DxOp::RawBufferLoad {
            let lanes = (self.fields_used[value] & 0b1111 | 1).ilog2() + 1;
            operands[LOAD_MASK] = self.out.module.int(8, (1 << lanes) - 1);
        }
        let result = self.call(op, overload, &operands);
        if self.is_precise(value) && function[value].ty.numeric().is_some_and(|(scalar, _)| scalar.is_float()) {
            let node = self.out.module.md_i32s(&[1]);
            self.body.attach(self.out.module.md_kind("dx.precise"), node);
        }
        result
    }

    /// dxil-spirv looks for a constant term in a buffer's coordinate, and mistakes `i ^ 2`, `i | 2` and `2 - i` for sums
    /// with one. It looks no further than an added zero.
    fn may_pass_for_sum(&self, coordinate: Value) -> bool {
        let (function, coordinate) = (self.function, self.source(coordinate));
        let word = |value| function.number(&self.out.program.pool, self.source(value)).map(|number| number.bits());
        let clear_low_bits = |value: Value| match (function[value].op, function.args(value)) {
            (Op::Binary(BinaryOp::Mul), &[_, factor]) => word(factor).map(|factor| factor.trailing_zeros().into()),
            (Op::Binary(BinaryOp::Shl), &[_, count]) => word(count),
            _ => None,
        };
        match (function[coordinate].op, function.args(coordinate)) {
            (Op::Binary(BinaryOp::Or | BinaryOp::Xor), &[other, bits]) => word(bits)
                .is_some_and(|bits| clear_low_bits(self.source(other)).is_none_or(|clear| bits >> (clear % 32) != 0)),
            (Op::Binary(BinaryOp::Sub), &[from, _]) => word(from).is_some(),
            (Op::Unary(UnaryOp::Neg), _) => true,
            _ => false,
        }
    }

    /// The callee's needs are its own, so the call goes straight into the body.
    pub fn call_import(&mut self, import: FunctionId, value: Value) -> ll::Value {
        let mut operands = self.operands(self.function.args(value));
        operands.insert(0, ll::Value::Function(self.out.import(import)));
        let ty = self.out.value_type(self.function[value].ty);
        self.body.push(Opcode::Call, ty, &operands)
    }

    /// A descriptor in a heap need not be valid where the shader does not use it, so that handle stays in its place.
    pub fn is_fixed_handle(&self, handle: Value) -> bool {
        let Op::Handle(id) = self.function[handle].op else { return false };
        self.out.program.interface[id].placement != Placement::Heap
            && self.function.args(handle).iter().all(|&index| self.function.constant(index).is_some())
    }

    fn coherence(&self, handle: Value) -> Flags {
        self.function[handle].flags & (Flags::COHERENT | Flags::REORDER_COHERENT)
    }

    pub fn fixed_handle(&mut self, handle: Value) -> ll::Value {
        let Op::Handle(id) = self.function[handle].op else { unreachable!("not a handle") };
        let index = self.function.args(handle).first().and_then(|&it| self.function.number(&self.out.program.pool, it));
        let key = (id, index.map(|index| index.bits()), self.coherence(handle).bits());
        if let Some(&known) = self.fixed_handles.get(&key) {
            return known;
        }
        let made = self.handle(id, handle);
        self.fixed_handles.insert(key, made);
        made
    }

    pub fn handle(&mut self, id: ResourceId, handle: Value) -> ll::Value {
        let program = self.out.program;
        let (resource, range) = (&program.interface[id], Range::of(&program.interface[id]));
        let first = first_index(program.dialect, resource);
        let index = match *self.function.args(handle) {
            [index] => match self.function.number(&program.pool, index) {
                // The validator refuses a constant index past the end, which can be left in code that never runs.
                Some(fixed) => self
                    .out
                    .module
                    .i32(first.wrapping_add((fixed.bits() as u32).wrapping_sub(first).min(range.count - 1))),
                None => self.value(index),
            },
            _ => self.out.module.i32(first),
        };
        let is_non_uniform = self.function[handle].flags.contains(Flags::NON_UNIFORM) && !self.is_fixed_handle(handle);
        let (non_uniform, class) =
            (self.out.module.int(1, is_non_uniform.into()), self.out.module.int(8, resource.class() as u64));
        let annotates = program.dialect.model.0 >= 6;
        let plain = if resource.placement == Placement::Heap {
            let is_sampler = self.out.module.int(1, (resource.class() == ResourceClass::Sampler).into());
            self.call(DxOp::CreateHandleFromHeap, None, &[index, is_sampler, non_uniform])
        } else if let Some((variable, ty)) = self.out.resources[&id].variable {
            let address = if resource.extents.is_empty() {
                variable
            } else {
                self.descriptor(variable, ty, index, is_non_uniform)
            };
            let descriptor = self.push(Opcode::Load { alignment: 4 }, ty, &[address]);
            self.call(DxOp::CreateHandleForLib, Some(ty), &[descriptor])
        } else if annotates {
            let [first, last, space] = [range.first, range.last(), range.space].map(|word| self.out.module.i32(word));
            let binding = self.out.aggregate(Slot::Binding, &[first, last, space, class]);
            self.call(DxOp::CreateHandleFromBinding, None, &[binding, index, non_uniform])
        } else {
            let range_id = self.out.module.i32(self.out.resources[&id].range_id);
            self.call(DxOp::CreateHandle, None, &[class, range_id, index, non_uniform])
        };
        if !annotates {
            return plain;
        }
        let words = properties(program.interface, resource, program.resources.has_counter(id), self.coherence(handle))
            .map(|word| self.out.module.i32(word));
        let properties = self.out.aggregate(Slot::Properties, &words);
        self.call(DxOp::AnnotateHandle, None, &[plain, properties])
    }

    /// The address of an element of a library's array of resources.
    fn descriptor(&mut self, array: ll::Value, ty: ll::TypeId, index: ll::Value, is_non_uniform: bool) -> ll::Value {
        let module = &mut self.out.module;
        let (pointer, operands) = (module.ty(ll::Type::Pointer(ty, 0)), [array, module.i32(0), index]);
        if let ll::Value::Constant(_) = index {
            return module.constant(pointer, ll::Constant::Address(operands.into()));
        }
        let address = self.body.push(Opcode::Address { in_bounds: true }, pointer, &operands);
        if is_non_uniform {
            self.body.attach(module.md_kind("dx.nonuniform"), module.md_i32s(&[1]));
        }
        address
    }
}
