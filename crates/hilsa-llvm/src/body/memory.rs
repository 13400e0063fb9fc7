//! Pointers, loads, stores and atomics.

use hilsa_core::op::AtomicOp;
use hilsa_core::{ResourceId, Scalar, VaryingId};
use hilsa_interface::View;
use hilsa_ir::{Effect, Function, Op, TypeId, Value};

use super::Body;
use crate::Ty;
use crate::text::{Operand, identifier};

/// What a pointer of the IR points at.
#[derive(Clone)]
pub(super) enum Place {
    /// A value as LLVM lays it out.
    Plain(Operand),
    /// A value as a buffer's layout has it, reached by byte offsets.
    Laid(Operand, View),
    /// A buffer block, whose members are globals.
    Block(ResourceId, View),
    /// The elements of the structured buffer with this handle.
    Elements(Operand, View),
    /// A part of a signature element, by its indices.
    Element(VaryingId, Vec<Operand>),
}

impl Body<'_, '_> {
    pub(super) fn place(&mut self, function: &Function, pointer: Value) -> Place {
        match function[pointer].op {
            Op::Global(global) => Place::Plain(self.printer.global(global)),
            Op::Varying(varying) => self.varying_place(varying, function[pointer].ty),
            Op::Param(_) => Place::Plain(self.operand(function, pointer)),
            _ => self.places[&pointer].clone(),
        }
    }

    /// `None` if the instruction gives no pointer.
    pub(super) fn new_place(&mut self, function: &Function, value: Value) -> Option<Place> {
        let (pool, args) = (&self.printer.module.pool, function.args(value));
        Some(match function[value].op {
            Op::Local(name) => {
                let stem = name.map_or("local", |name| &pool.strings[name]);
                let name = identifier('%', &self.fresh(&format!("{stem}.")));
                self.allocas.push(format!("{name} = alloca {}", self.printer.ty(pool.pointee(function[value].ty).1)));
                Place::Plain(Operand::new(Ty::Pointer(0), name))
            }
            Op::Access => {
                let (whole, index) = (self.place(function, args[0]), self.operand(function, args[1]));
                self.part(whole, pool.pointee(function[args[0]].ty).1, index)
            }
            Op::BufferPointer | Op::BytePointer | Op::TexelPointer => self.resource_place(function, value)?,
            _ => return None,
        })
    }

    fn part(&mut self, whole: Place, ty: TypeId, index: Operand) -> Place {
        let layouts = &self.printer.interface.layouts;
        let part_of =
            |view| layouts.part(view, index.as_u32().unwrap_or(0)).expect("only members with room are reached");
        match whole {
            Place::Plain(pointer) => {
                let ty = self.printer.ty(ty);
                Place::Plain(
                    self.emit(pointer.ty.clone(), format!("getelementptr inbounds {ty}, {pointer}, i32 0, {index}")),
                )
            }
            Place::Laid(pointer, view) => {
                let (part, offset) = part_of(view);
                let offset = match view.stride() {
                    Some(stride) => self.scaled(&index, stride, &Operand::i32(0)),
                    None => Operand::i32(offset),
                };
                let step = format!("getelementptr inbounds i8, {pointer}, {offset}");
                Place::Laid(if offset.as_u32() == Some(0) { pointer } else { self.emit(pointer.ty, step) }, part)
            }
            Place::Block(resource, view) => {
                let constants = &self.printer.resources[resource.0 as usize].constants;
                Place::Laid(constants[&index.as_u32().unwrap_or(0)].clone(), part_of(view).0)
            }
            Place::Elements(handle, view) => {
                let element = part_of(view).0;
                Place::Laid(self.element_pointer(handle, index, 0), element)
            }
            Place::Element(varying, path) => Place::Element(varying, [path, vec![index]].concat()),
        }
    }

    /// The operands that name a place in a call.
    pub(super) fn address(&mut self, place: Place) -> Vec<Operand> {
        match place {
            Place::Plain(pointer) | Place::Laid(pointer, _) | Place::Elements(pointer, _) => vec![pointer],
            Place::Block(resource, _) => self.printer.resources[resource.0 as usize].global.iter().cloned().collect(),
            Place::Element(varying, path) => self.signature_position(varying, &path).into(),
        }
    }

    /// `None` for an instruction that does not reach memory through a pointer.
    pub(super) fn memory_op(&mut self, function: &Function, value: Value) -> Option<Operand> {
        let (inst, args) = (function[value], function.args(value));
        if !matches!(inst.op, Op::Load | Op::Store | Op::Atomic(_)) {
            return None;
        }
        let (place, operands) = (self.place(function, args[0]), self.operands(function, &args[1..]));
        Some(match inst.op {
            Op::Atomic(op) => {
                let pointer = self.address(place).remove(0);
                self.atomic(op, &pointer, &operands, function[args[1]].ty.component())
            }
            Op::Store => {
                self.store(place, function[args[1]].ty, &operands[0]);
                Operand::poison(Ty::Void)
            }
            _ => self.load(place, inst.ty),
        })
    }

    /// How many parts a value must be moved in, unless it can be moved whole.
    fn part_count(&self, place: &Place, ty: TypeId) -> Option<u32> {
        match *place {
            Place::Plain(_) => None,
            Place::Laid(_, View::Vector { scalar, stride, .. }) if stride == scalar.bytes() => None,
            _ => self.printer.module.pool.part_count(ty),
        }
    }

    fn load(&mut self, place: Place, id: TypeId) -> Operand {
        let (pool, ty) = (&self.printer.module.pool, self.printer.ty(id));
        if let Some(count) = self.part_count(&place, id) {
            let mut load_part = |index| {
                let part = self.part(place.clone(), id, Operand::i32(index));
                self.load(part, pool.part(id, index))
            };
            let parts: Vec<_> = (0..count).map(&mut load_part).collect();
            return self.construct(ty, &parts);
        }
        match place {
            Place::Element(varying, path) => self.load_element(varying, &path, id.component()),
            Place::Laid(pointer, _) => self.load_stored(&pointer, id.component(), id.lanes()),
            place => {
                let pointer = self.address(place).remove(0);
                self.emit(ty.clone(), format!("load {ty}, {pointer}"))
            }
        }
    }

    pub(super) fn load_stored(&mut self, pointer: &Operand, scalar: Scalar, lanes: u16) -> Operand {
        let ty = Ty::stored(scalar).lanes(lanes);
        let stored = self.emit(ty.clone(), format!("load {ty}, {pointer}, align {}", scalar.bytes()));
        if scalar == Scalar::Bool { self.convert(stored, Scalar::U32, scalar) } else { stored }
    }

    fn store(&mut self, place: Place, id: TypeId, value: &Operand) {
        if let Some(count) = self.part_count(&place, id) {
            for index in 0..count {
                let part_id = self.printer.module.pool.part(id, index);
                let (part, part_ty) = (self.part(place.clone(), id, Operand::i32(index)), self.printer.ty(part_id));
                let value = self.extract(value, index, part_ty);
                self.store(part, part_id, &value);
            }
            return;
        }
        match place {
            Place::Element(varying, path) => self.store_element(varying, &path, value),
            Place::Laid(pointer, _) => self.store_stored(&pointer, id.component(), value.clone()),
            place => {
                let pointer = self.address(place).remove(0);
                self.line(format!("store {value}, {pointer}"));
            }
        }
    }

    pub(super) fn store_stored(&mut self, pointer: &Operand, scalar: Scalar, value: Operand) {
        let stored = if scalar == Scalar::Bool { self.convert(value, scalar, Scalar::U32) } else { value };
        self.line(format!("store {stored}, {pointer}, align {}", scalar.bytes()));
    }

    fn atomic(&mut self, op: AtomicOp, pointer: &Operand, operands: &[Operand], scalar: Scalar) -> Operand {
        let ty = operands[0].ty.clone();
        let name = match op {
            AtomicOp::CompareExchange if scalar.is_float() => {
                let args = [std::slice::from_ref(pointer), operands].concat();
                return self.declared("atomic.compareexchange.bits", ty, &args, Effect::Writes);
            }
            AtomicOp::CompareExchange => {
                let pair = Ty::Struct { packed: false, fields: [ty.clone(), Ty::I1].into() };
                let result =
                    self.emit(pair, format!("cmpxchg {pointer}, {}, {} monotonic monotonic", operands[0], operands[1]));
                return self.extract(&result, 0, ty);
            }
            AtomicOp::Add => "add",
            AtomicOp::And => "and",
            AtomicOp::Or => "or",
            AtomicOp::Xor => "xor",
            AtomicOp::Min if scalar.is_signed() => "min",
            AtomicOp::Min => "umin",
            AtomicOp::Max if scalar.is_signed() => "max",
            AtomicOp::Max => "umax",
            AtomicOp::Exchange => "xchg",
        };
        self.emit(ty, format!("atomicrmw {name} {pointer}, {} monotonic", operands[0]))
    }
}
