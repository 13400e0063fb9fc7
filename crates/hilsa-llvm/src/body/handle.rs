//! Making handles, and the operations on resources that LLVM has intrinsics for.

use hilsa_core::op::{TextureOp, TextureOperands};
use hilsa_core::{ResourceId, ResourceKind};
use hilsa_interface::View;
use hilsa_ir::{Effect, Flags, Function, Op, Value};

use super::Body;
use super::memory::Place;
use crate::Ty;
use crate::resource::{Declared, has_counter};
use crate::text::Operand;

impl Body<'_, '_> {
    fn resource(&self, id: ResourceId) -> &Declared {
        &self.printer.resources[id.0 as usize]
    }

    /// The whole body of the function that fills the resources' globals.
    pub fn initialize_resources(&mut self) {
        for (id, resource) in self.printer.interface.all_resources() {
            let Some(global) = self.resource(id).global.clone() else { continue };
            let handle = self.new_handle(id, Operand::i32(0));
            let value = if resource.is_block { handle } else { self.wrapped_handle(id, handle) };
            self.line(format!("store {value}, {global}, align 4"));
        }
        self.line("ret void".into());
    }

    fn new_handle(&mut self, id: ResourceId, index: Operand) -> Operand {
        let resource = &self.printer.interface[id];
        let Declared { handle, class, name, .. } = self.resource(id);
        let (ty, class) = (handle.clone(), class.clone());
        let Some(name) = name.clone() else {
            let object = self.declared("resource.fromheap", class, &[index], Effect::ReadsConstant);
            return self.extract(&object, 0, ty);
        };
        let space = resource.request.space.unwrap_or(0);
        let (intrinsic, place) = match resource.request.slot {
            Some(slot) => ("dx.resource.handlefrombinding", [space, slot]),
            None => ("dx.resource.handlefromimplicitbinding", [id.0, space]),
        };
        let [first, second, range] = [place[0], place[1], resource.count().unwrap_or(0)].map(Operand::i32);
        self.intrinsic(intrinsic, &[&ty], ty.clone(), &[first, second, range, index, name])
    }

    /// The resource's struct. A counter shares its buffer's binding, so its handle is the same.
    pub(super) fn wrapped_handle(&mut self, id: ResourceId, handle: Operand) -> Operand {
        let fields = vec![handle; 1 + usize::from(has_counter(&self.printer.interface[id]))];
        self.construct(self.resource(id).class.clone(), &fields)
    }

    pub(super) fn element_pointer(&mut self, handle: Operand, index: Operand, space: u32) -> Operand {
        let (pointer, ty) = (Ty::Pointer(space), handle.ty.clone());
        self.intrinsic("dx.resource.getpointer", &[&pointer, &ty], pointer.clone(), &[handle, index])
    }

    pub(super) fn resource_place(&mut self, function: &Function, value: Value) -> Option<Place> {
        let args = function.args(value);
        let Op::Handle(id) = function[args[0]].op else { return None };
        let (interface, mut operands) = (self.printer.interface, self.operands(function, args));
        let (resource, handle) = (&interface[id], operands.remove(0));
        Some(match (function[value].op, resource.layout().map(|layout| interface.layouts.view(layout))) {
            (Op::BufferPointer, Some(view)) if resource.is_block => Place::Block(id, view),
            (Op::BufferPointer, Some(view)) if resource.kind.is_structured() => Place::Elements(handle, view),
            (Op::BufferPointer, Some(view)) => Place::Laid(self.element_pointer(handle, Operand::i32(0), 2), view),
            (Op::TexelPointer, _) if resource.kind != ResourceKind::TypedBuffer => {
                operands.insert(0, self.wrapped_handle(id, handle));
                Place::Plain(self.declared("texture.getpointer", Ty::Pointer(0), &operands, Effect::Pure))
            }
            _ => {
                let (scalar, lanes) = self.printer.module.pool.pointee(function[value].ty).1.numeric()?;
                let view = if lanes == 1 {
                    View::Scalar(scalar)
                } else {
                    View::Vector { scalar, lanes, stride: scalar.bytes() }
                };
                Place::Laid(self.element_pointer(handle, operands.remove(0), 0), view)
            }
        })
    }

    /// `None` for an operation that has nothing to do with resources, or that is a declared function.
    pub(super) fn resource_op(&mut self, function: &Function, value: Value) -> Option<Operand> {
        let (inst, args) = (function[value], function.args(value));
        if let Op::Handle(id) = inst.op {
            return Some(self.handle(function, id, value));
        }
        let (Op::UpdateCounter { .. } | Op::BufferLength | Op::Texture(..), Op::Handle(id)) =
            (inst.op, function[*args.first()?].op)
        else {
            return None;
        };
        let (resource, operands) = (&self.printer.interface[id], self.operands(function, args));
        let handle = operands[0].clone();
        let texel = resource.texel().filter(|_| resource.kind == ResourceKind::TypedBuffer);
        Some(match (inst.op, texel) {
            (Op::UpdateCounter { increment }, _) => {
                let step = Operand::new(Ty::Int(8), if increment { 1 } else { -1 });
                self.intrinsic("dx.resource.updatecounter", &[&operands[0].ty], Ty::I32, &[handle, step])
            }
            (Op::BufferLength, _) | (Op::Texture(TextureOp::Size, _), Some(_)) => {
                self.intrinsic("dx.resource.getdimensions.x", &[&operands[0].ty], Ty::I32, &[handle])
            }
            (Op::Texture(TextureOp::Fetch | TextureOp::Read, TextureOperands::COORDINATE), Some(texel)) => {
                let pointer = self.element_pointer(handle, operands[1].clone(), 0);
                let loaded = self.load_stored(&pointer, inst.ty.component(), texel.lanes);
                let ty = self.printer.ty(inst.ty);
                if loaded.ty == ty { loaded } else { self.construct(ty, &[loaded]) }
            }
            (Op::Texture(TextureOp::Write, _), Some(_)) => {
                let pointer = self.element_pointer(handle, operands[1].clone(), 0);
                self.store_stored(&pointer, function[args[2]].ty.component(), operands[2].clone());
                Operand::poison(Ty::Void)
            }
            _ => return None,
        })
    }

    fn handle(&mut self, function: &Function, id: ResourceId, value: Value) -> Operand {
        if let Declared { global: Some(global), handle, .. } = self.resource(id) {
            return self.emit(handle.clone(), format!("load {handle}, {global}, align 4"));
        }
        let mut index = function.args(value).first().map_or(Operand::i32(0), |&index| self.operand(function, index));
        if function[value].flags.contains(Flags::NON_UNIFORM) {
            index = self.intrinsic("dx.resource.nonuniformindex", &[], Ty::I32, &[index]);
        }
        self.new_handle(id, index)
    }
}
