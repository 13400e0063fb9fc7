//! Atomics, barriers, and the critical section that orders a pixel shader's accesses.

use hilsa_core::{Access, Stage, Stages};
use hilsa_core::{
    Code,
    op::{AtomicOp, Barrier},
};
use hilsa_ir::{Op, TypeId, Value};
use spirv::{Capability, MemorySemantics as Semantics, Op as Opcode, Scope, StorageClass, Word};

use super::Body;
use super::memory::Place;
use crate::writer::Words;

/// For signed and for unsigned values, in the order of [`AtomicOp`].
const ATOMICS: [[Opcode; 2]; 8] = {
    use Opcode::*;
    [
        [AtomicIAdd; 2],
        [AtomicAnd; 2],
        [AtomicOr; 2],
        [AtomicXor; 2],
        [AtomicSMin, AtomicUMin],
        [AtomicSMax, AtomicUMax],
        [AtomicExchange; 2],
        [AtomicCompareExchange; 2],
    ]
};

impl Body<'_, '_> {
    pub(super) fn atomic(&mut self, op: AtomicOp, ty: TypeId, args: &[Value]) -> Word {
        use StorageClass::*;
        let mut place = self.place(args[0]);
        let stored = self.single_access_type(&mut place).expect("an atomic is on a scalar");
        let is_shared = matches!(
            place.class,
            Workgroup | Uniform | StorageBuffer | PhysicalStorageBuffer | Image | TaskPayloadWorkgroupEXT
        );
        if !is_shared {
            return self.refuse(ty, "an atomic operation needs `groupshared` memory or a writable resource");
        }
        if stored.component().is_float() && op != AtomicOp::Exchange {
            return self.refuse(ty, "in Vulkan, only a byte-address buffer allows this atomic operation on a `float`");
        }
        if stored.component().bits() == 16 {
            return self.refuse(ty, "Vulkan has no atomic operations on 16-bit values");
        }
        if stored.component().bits() == 64 {
            self.module.require(Capability::Int64Atomics);
        }
        // SPIR-V has the new value before the expected one.
        let values: Words = args[1..].iter().rev().map(|&value| self.bitcast(value, stored)).collect();
        let is_signed = self.type_of(args[1]).component().is_signed();
        let before = self.atomic_at(ATOMICS[op as usize][usize::from(!is_signed)], &place, stored, &values);
        if self.module.ty(ty) == self.module.ty(stored) { before } else { self.op(Opcode::Bitcast, ty, &[before]) }
    }

    pub(super) fn atomic_at(&mut self, opcode: Opcode, place: &Place, stored: TypeId, values: &[Word]) -> Word {
        let is_in_group = matches!(place.class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT);
        let scope = if is_in_group { Scope::Workgroup } else { self.module.device_scope() };
        let stored_type = self.module.ty(stored);
        let mut operands = Words::from_slice(&[self.address(place, stored_type), self.module.u32(scope as u32)]);
        // A comparison has one ordering for success and one for failure.
        operands.extend(values.iter().map(|_| self.module.u32(Semantics::RELAXED.bits())));
        operands.extend_from_slice(values);
        self.effect(opcode, stored, &operands)
    }

    pub(super) fn barrier(&mut self, barrier: Barrier) {
        let stage = self.module.entry.stage();
        // This is the one between the two phases. Without Vulkan's memory model it orders the outputs by itself.
        if stage == Some(Stage::Hull) && barrier == Barrier::SYNC {
            return match self.module.has_vulkan_memory_model() {
                true => self.control_barrier(Scope::Workgroup, Semantics::OUTPUT_MEMORY),
                false => self.control_barrier(Scope::Invocation, Semantics::RELAXED),
            };
        }
        let has_group = !self.module.entry.is_outside(Stages::GROUPED);
        if barrier.contains(Barrier::SYNC) && !has_group {
            return self
                .module
                .error(Code::WrongStage, "only compute, mesh and amplification shaders can wait for their group");
        }
        let mut memory = Semantics::empty();
        memory.set(Semantics::WORKGROUP_MEMORY, has_group && barrier.contains(Barrier::SHARED_MEMORY));
        if barrier.intersects(Barrier::GROUP_RESOURCES | Barrier::DEVICE_RESOURCES) {
            memory |= Semantics::UNIFORM_MEMORY | Semantics::IMAGE_MEMORY;
        }
        let is_wide = !has_group || barrier.contains(Barrier::DEVICE_RESOURCES);
        let scope = if is_wide { self.module.device_scope() } else { Scope::Workgroup };
        if barrier.contains(Barrier::SYNC) {
            self.control_barrier(scope, memory);
        } else if !memory.is_empty() {
            let operands = [self.module.u32(scope as u32), self.ordering(memory)];
            self.statement(Opcode::MemoryBarrier, &operands);
        }
    }

    /// Waits for the group, and makes `memory` agree throughout `scope`.
    pub(super) fn control_barrier(&mut self, scope: Scope, memory: Semantics) {
        let operands = [self.module.u32(Scope::Workgroup as u32), self.module.u32(scope as u32), self.ordering(memory)];
        self.statement(Opcode::ControlBarrier, &operands);
    }

    fn ordering(&mut self, mut memory: Semantics) -> Word {
        if !memory.is_empty() {
            memory |= Semantics::ACQUIRE_RELEASE;
            memory.set(Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE, self.module.has_vulkan_memory_model());
        }
        self.module.u32(memory.bits())
    }

    /// Translates the function's own block. An interlock must be taken exactly once, so it is taken there.
    pub(super) fn top_level(&mut self) {
        let block = &self.function.blocks[self.function.body];
        self.within(self.function.body, |body| {
            let mut rest = &block.insts[..];
            if let Some((first, last)) = body.critical_section(rest) {
                body.module.require_interlock();
                body.run(&rest[..first]);
                body.interlock(true);
                body.run(&rest[first..=last]);
                body.interlock(false);
                rest = &rest[last + 1..];
            }
            body.run(rest);
            body.exit(&block.exit);
        });
    }

    fn interlock(&mut self, is_taken: bool) {
        self.is_in_interlock = is_taken;
        if self.flow.current.is_some() {
            self.statement(
                if is_taken { Opcode::BeginInvocationInterlockEXT } else { Opcode::EndInvocationInterlockEXT },
                &[],
            );
        }
    }

    /// The first and the last of `insts` that touch a rasteriser-ordered view or hold something that does.
    fn critical_section(&self, insts: &[Value]) -> Option<(usize, usize)> {
        let has_views = self.module.interface.resources.iter().any(|resource| resource.access == Access::Ordered);
        if !has_views || self.module.entry.stage() != Some(Stage::Pixel) {
            return None;
        }
        let touches = |&value: &Value| {
            let mut found = self.is_ordered_access(value);
            if let Op::Region(region) = self.function[value].op {
                for block in self.function.regions[region].blocks() {
                    self.function.visit_insts(block, &mut |inner| found |= self.is_ordered_access(inner));
                }
            }
            found
        };
        Some((insts.iter().position(touches)?, insts.iter().rposition(touches)?))
    }

    fn is_ordered_access(&self, value: Value) -> bool {
        let function = self.function;
        let is_access = matches!(
            function[value].op,
            Op::Load | Op::Store | Op::Atomic(_) | Op::Texture(..) | Op::UpdateCounter { .. }
        );
        let mut origins = std::iter::successors(Some(value), |&value| function.args(value).first().copied());
        let is_ordered = |value: Value| self.resource(value).access == Access::Ordered;
        is_access && origins.find(|&value| matches!(function[value].op, Op::Handle(_))).is_some_and(is_ordered)
    }
}
