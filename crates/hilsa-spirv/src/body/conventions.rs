//! The flags that make Vulkan's system values behave like Direct3D's.

use hilsa_interface::{SignaturePoint, SystemValue, VulkanSlot};
use hilsa_ir::{Op, TypeId, Value};
use spirv::{BuiltIn, Op as Opcode, Word};

use super::Body;
use crate::module::Index;
use crate::writer::Words;

impl Body<'_, '_> {
    /// The built-in system value that a pointer is into, and where it stands.
    fn system_value(&self, pointer: Value) -> Option<(SystemValue, SignaturePoint)> {
        let Op::Varying(id) = self.function[self.function.pointer_root(pointer)].op else { return None };
        let varying = &self.module.interface[id];
        let element = varying.element().filter(|_| varying.vulkan == VulkanSlot::Implied)?;
        Some((element.system_value?, element.point))
    }

    /// What the shader sees of a value that was loaded through `pointer`.
    pub(super) fn as_read(&mut self, pointer: Value, value: Word) -> Word {
        let (options, ty) = (self.module.options, self.pointee(pointer));
        let base = match self.system_value(pointer) {
            Some((SystemValue::Position, SignaturePoint::PixelIn)) if options.dx_position_w => {
                return self.change_lane(pointer, value, 3, |this, ty, w| {
                    let one = this.module.splat(ty, 1);
                    this.op(Opcode::FDiv, ty, &[one, w])
                });
            }
            Some((SystemValue::VertexId, _)) if options.nonzero_base_vertex => BuiltIn::BaseVertex,
            Some((SystemValue::InstanceId, _)) if options.nonzero_base_instance => BuiltIn::BaseInstance,
            _ => return value,
        };
        let base = self.load_builtin(base, TypeId::U32);
        let base = self.convert(base, TypeId::U32, ty.component());
        self.op(Opcode::ISub, ty, &[value, base])
    }

    /// What is stored through `pointer` when the shader gives `value`.
    pub(super) fn as_written(&mut self, pointer: Value, value: Word) -> Word {
        use SignaturePoint::{DomainOut, GeometryOut, MeshVertexOut, VertexOut};
        match self.system_value(pointer).filter(|_| self.module.options.invert_y) {
            Some((SystemValue::Position, VertexOut | DomainOut | GeometryOut | MeshVertexOut)) => {
                self.change_lane(pointer, value, 1, |this, ty, y| this.op(Opcode::FNegate, ty, &[y]))
            }
            _ => value,
        }
    }

    /// Changes one lane of a position. `pointer` is to the whole vector or to any lane of it, and `value` is its pointee.
    fn change_lane(
        &mut self,
        pointer: Value,
        value: Word,
        lane: u32,
        change: impl FnOnce(&mut Self, TypeId, Word) -> Word,
    ) -> Word {
        let ty = self.pointee(pointer);
        let scalar = TypeId::scalar(ty.component());
        if lane < ty.lanes().into() && ty.is_vector() {
            let mut lanes: Words = (0..ty.lanes()).map(|index| self.part(scalar, value, index.into())).collect();
            lanes[lane as usize] = change(self, scalar, lanes[lane as usize]);
            let changed = self.op(Opcode::CompositeInsert, ty, &[lanes[lane as usize], value, lane]);
            self.known_parts.insert(changed, lanes);
            return changed;
        }
        let (Op::Access, &[_, index]) = (self.function[pointer].op, self.function.args(pointer)) else { return value };
        match self.index(index) {
            Index::Constant(index) if index == lane && ty.is_scalar() => change(self, ty, value),
            Index::Computed(index) if ty.is_scalar() => {
                let operands = [index, self.module.u32(lane)];
                let is_it = self.op(Opcode::IEqual, TypeId::BOOL, &operands);
                let changed = change(self, ty, value);
                self.op(Opcode::Select, ty, &[is_it, changed, value])
            }
            _ => value,
        }
    }
}
