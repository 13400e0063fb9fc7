//! Operations of the pixel, geometry, hull, mesh and amplification stages.

use hilsa_core::{
    Code,
    op::{InterpolateOp, StageOp},
};
use hilsa_core::{Number, Scalar, Stage};
use hilsa_interface::Interpolation;
use hilsa_ir::{Op, TypeId, Value};
use spirv::{BuiltIn, Capability, GlslStd450Op as Glsl, MemorySemantics, Op as Opcode, Scope, StorageClass, Word};

use super::memory::Place;
use super::{Body, NO_RESULT};
use crate::module::{Form, Variable};
use crate::writer::Words;

impl Body<'_, '_> {
    fn builtin_place(&mut self, builtin: BuiltIn, class: StorageClass, ty: TypeId) -> Place {
        let variable = self.module.implicit_builtin(builtin, class, ty);
        let stored = ty.numeric().map_or(ty, |(_, lanes)| TypeId::vector(variable.scalar, lanes));
        let form = Form::stored_as(stored, ty);
        Place { is_volatile: variable.is_volatile, ..Place::new(Variable { id: variable.id, class, form }, ty) }
    }

    pub(super) fn load_builtin(&mut self, builtin: BuiltIn, ty: TypeId) -> Word {
        let place = self.builtin_place(builtin, StorageClass::Input, ty);
        self.load(place)
    }

    fn store_builtin(&mut self, builtin: BuiltIn, count: Word) {
        let place = self.builtin_place(builtin, StorageClass::Output, TypeId::U32);
        self.store(place, count);
    }

    pub(super) fn stage(&mut self, op: StageOp, ty: TypeId, args: &[Value]) -> Word {
        match op {
            StageOp::IsHelperLane => return self.is_helper_lane(),
            StageOp::Ray(property) => return self.ray_property(property, ty),
            StageOp::ReportHit => return self.report_hit(args),
            StageOp::RenderTargetSampleCount | StageOp::RenderTargetSamplePosition => {
                return self.refuse(ty, "Vulkan does not tell a shader about the samples of its render target");
            }
            StageOp::Hit(_) | StageOp::Node(_) | StageOp::ScopedBarrier => {
                unreachable!("{op:?} is available in DXIL alone")
            }
            StageOp::Discard => self.discard(),
            StageOp::EmitVertex(stream) => self.on_stream([Opcode::EmitVertex, Opcode::EmitStreamVertex], stream),
            StageOp::EndPrimitive(stream) => self.on_stream([Opcode::EndPrimitive, Opcode::EndStreamPrimitive], stream),
            StageOp::SetMeshOutputCounts => self.set_mesh_output_counts(args),
            StageOp::DispatchMesh => self.dispatch_mesh(args),
            StageOp::TraceRay => self.call_shader([Opcode::TraceRayKHR, Opcode::TraceNV], op, args),
            StageOp::CallShader => self.call_shader([Opcode::ExecuteCallableKHR, Opcode::ExecuteCallableNV], op, args),
            StageOp::IgnoreHit => self.end_hit([Opcode::IgnoreIntersectionKHR, Opcode::IgnoreIntersectionNV]),
            StageOp::AcceptHitAndEndSearch => self.end_hit([Opcode::TerminateRayKHR, Opcode::TerminateRayNV]),
        }
        NO_RESULT
    }

    fn discard(&mut self) {
        if self.module.entry.stage().is_some_and(|stage| stage != Stage::Pixel) {
            self.module.error(Code::WrongStage, "only a pixel shader can discard");
        } else if self.module.entry.demotes {
            self.module.require(Capability::DemoteToHelperInvocation);
            self.statement(Opcode::DemoteToHelperInvocation, &[]);
        } else {
            self.terminate(Opcode::Kill, &[]);
        }
    }

    fn is_helper_lane(&mut self) -> Word {
        if self.module.entry.stage() != Some(Stage::Pixel) {
            return self.module.number(Number::bool(false));
        }
        // Before SPIR-V 1.6 the built-in does not follow a demotion.
        if self.module.entry.demotes && !self.module.has_version(6) {
            self.module.require(Capability::DemoteToHelperInvocation);
            return self.op(Opcode::IsHelperInvocationEXT, TypeId::BOOL, &[]);
        }
        self.load_builtin(BuiltIn::HelperInvocation, TypeId::BOOL)
    }

    pub(super) fn interpolate(&mut self, op: InterpolateOp, ty: TypeId, args: &[Value]) -> Word {
        let mut place = self.place(args[0]);
        let (function, position) = match op {
            InterpolateOp::Vertex if place.indices.is_empty() => {
                return self.refuse(ty, "in Vulkan, a system value cannot be read at a vertex");
            }
            InterpolateOp::Vertex if self.is_interpolated(args[0]) => {
                return self.refuse(ty, "`GetAttributeAtVertex` needs a `nointerpolation` input");
            }
            InterpolateOp::Vertex => {
                place.indices[0] = self.bits(args[1]);
                return self.load(place);
            }
            InterpolateOp::Centroid => (Glsl::InterpolateAtCentroid, None),
            InterpolateOp::Sample => (Glsl::InterpolateAtSample, Some(self.bits(args[1]))),
            InterpolateOp::Snapped => (Glsl::InterpolateAtOffset, Some(self.snapped_offset(args[1]))),
        };
        // An integer is flat, and so the same everywhere.
        if !ty.component().is_float() {
            return self.load(place);
        }
        let Some(stored) = self.single_access_type(&mut place).filter(|stored| stored.component().bits() == 32) else {
            return self.refuse(ty, "Vulkan can only evaluate a 32-bit input that has a variable of its own");
        };
        self.module.require(Capability::InterpolationFunction);
        let stored_type = self.module.ty(stored);
        let operands: Words = [self.address(&place, stored_type)].into_iter().chain(position).collect();
        let value = self.glsl(function, stored, &operands);
        self.adapt(value, stored, ty)
    }

    fn is_interpolated(&self, input: Value) -> bool {
        matches!(self.function[self.function.pointer_root(input)].op, Op::Varying(id) if self.module.interface[id].interpolation != Interpolation::Flat)
    }

    /// Sixteenths of a pixel as pixels.
    fn snapped_offset(&mut self, offset: Value) -> Word {
        let ty = TypeId::vector(Scalar::F32, 2);
        let operands = [self.convert_value(offset, ty), self.module.number(Number::float(Scalar::F32, 1.0 / 16.0))];
        self.op(Opcode::VectorTimesScalar, ty, &operands)
    }

    fn on_stream(&mut self, [plain, numbered]: [Opcode; 2], stream: u8) {
        if !self.module.has_streams() {
            return self.statement(plain, &[]);
        }
        self.module.require(Capability::GeometryStreams);
        let stream = self.module.u32(stream.into());
        self.statement(numbered, &[stream]);
    }

    fn set_mesh_output_counts(&mut self, args: &[Value]) {
        let counts = self.ids(args);
        if self.module.options.uses_nv_mesh() {
            self.store_builtin(BuiltIn::PrimitiveCountNV, counts[1]);
        } else {
            self.statement(Opcode::SetMeshOutputsEXT, &counts);
        }
    }

    fn dispatch_mesh(&mut self, args: &[Value]) {
        let counts = self.ids(&args[..3]);
        self.control_barrier(Scope::Workgroup, MemorySemantics::WORKGROUP_MEMORY);
        let payload = self.hand_over(args[3], self.outgoing_class(StageOp::DispatchMesh)).id;
        if self.module.options.uses_nv_mesh() {
            let area = self.op(Opcode::IMul, TypeId::U32, &counts[..2]);
            let volume = self.op(Opcode::IMul, TypeId::U32, &[area, counts[2]]);
            self.store_builtin(BuiltIn::TaskCountNV, volume);
        } else {
            self.terminate(Opcode::EmitMeshTasksEXT, &[counts[0], counts[1], counts[2], payload]);
        }
    }
}
