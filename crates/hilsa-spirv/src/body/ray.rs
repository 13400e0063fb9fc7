//! Ray tracing, ray queries, and the payloads that one shader hands to another.

use hilsa_core::Stage;
use hilsa_core::op::{RayProperty, RayQueryOp, StageOp};
use hilsa_ir::{Op, TypeId, Value};
use spirv::{BuiltIn, Capability, Decoration, Op as Opcode, RayFlags, StorageClass, Word};

use super::memory::Place;
use super::{Body, NO_RESULT};
use crate::module::Variable;
use crate::writer::Words;

/// Each property with its built-in variable in a ray-tracing stage, and its instruction for a query's intersection.
const PROPERTIES: [(RayProperty, Option<BuiltIn>, Option<Opcode>); 21] = {
    use BuiltIn as B;
    use Opcode::*;
    use RayProperty as P;
    [
        (P::DispatchIndex, Some(B::LaunchIdKHR), None),
        (P::DispatchDimensions, Some(B::LaunchSizeKHR), None),
        (P::WorldOrigin, Some(B::WorldRayOriginKHR), Some(RayQueryGetWorldRayOriginKHR)),
        (P::WorldDirection, Some(B::WorldRayDirectionKHR), Some(RayQueryGetWorldRayDirectionKHR)),
        (P::ObjectOrigin, Some(B::ObjectRayOriginKHR), Some(RayQueryGetIntersectionObjectRayOriginKHR)),
        (P::ObjectDirection, Some(B::ObjectRayDirectionKHR), Some(RayQueryGetIntersectionObjectRayDirectionKHR)),
        (P::TMin, Some(B::RayTminKHR), Some(RayQueryGetRayTMinKHR)),
        (P::T, Some(B::RayTmaxKHR), Some(RayQueryGetIntersectionTKHR)),
        (P::Flags, Some(B::IncomingRayFlagsKHR), Some(RayQueryGetRayFlagsKHR)),
        (P::PrimitiveIndex, Some(B::PrimitiveId), Some(RayQueryGetIntersectionPrimitiveIndexKHR)),
        (P::InstanceId, Some(B::InstanceCustomIndexKHR), Some(RayQueryGetIntersectionInstanceCustomIndexKHR)),
        (P::InstanceIndex, Some(B::InstanceId), Some(RayQueryGetIntersectionInstanceIdKHR)),
        (P::GeometryIndex, Some(B::RayGeometryIndexKHR), Some(RayQueryGetIntersectionGeometryIndexKHR)),
        (P::HitKind, Some(B::HitKindKHR), None),
        (P::ObjectToWorld, Some(B::ObjectToWorldKHR), Some(RayQueryGetIntersectionObjectToWorldKHR)),
        (P::WorldToObject, Some(B::WorldToObjectKHR), Some(RayQueryGetIntersectionWorldToObjectKHR)),
        (P::HitType, None, Some(RayQueryGetIntersectionTypeKHR)),
        (P::HitGroupContribution, None, Some(RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)),
        (P::Barycentrics, None, Some(RayQueryGetIntersectionBarycentricsKHR)),
        (P::FrontFace, None, Some(RayQueryGetIntersectionFrontFaceKHR)),
        (P::ProceduralNonOpaque, None, Some(RayQueryGetIntersectionCandidateAABBOpaqueKHR)),
    ]
};

fn row(property: RayProperty) -> (Option<BuiltIn>, Option<Opcode>) {
    PROPERTIES.iter().find(|row| row.0 == property).map_or((None, None), |row| (row.1, row.2))
}

impl Body<'_, '_> {
    /// The storage class of the payload that an operation hands over.
    pub(super) fn outgoing_class(&self, op: StageOp) -> StorageClass {
        match op {
            StageOp::TraceRay => StorageClass::RayPayloadKHR,
            StageOp::CallShader => StorageClass::CallableDataKHR,
            StageOp::ReportHit => StorageClass::HitAttributeKHR,
            _ if self.module.options.uses_nv_mesh() => StorageClass::Output,
            _ => StorageClass::TaskPayloadWorkgroupEXT,
        }
    }

    /// Puts each variable that is handed over whole in the storage class that this demands, so that it needs no copy.
    pub(super) fn promote_payloads(&mut self) {
        let entry = &self.module.entry;
        if !entry.is_ray_tracing() && entry.stage() != Some(Stage::Amplification) {
            return;
        }
        let function = self.function;
        function.visit_insts(function.body, &mut |value| {
            if let Op::Stage(op @ (StageOp::TraceRay | StageOp::CallShader | StageOp::DispatchMesh)) =
                function[value].op
                && let Some(&payload) = function.args(value).last()
                && !self.promoted.contains_key(&payload)
                && let Some(variable) = self.promote(payload, self.outgoing_class(op))
            {
                self.promoted.insert(payload, variable);
            }
        });
    }

    fn promote(&mut self, payload: Value, class: StorageClass) -> Option<Variable> {
        match (self.function[payload].op, class) {
            (Op::Local(_), StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR) => {
                Some(self.module.plain_variable(class, self.pointee(payload), ""))
            }
            // Another entry point might use the same variable as plain shared memory.
            (Op::Global(id), StorageClass::TaskPayloadWorkgroupEXT) if self.module.interface.entries.len() == 1 => {
                Some(self.module.global(id, Some(class)))
            }
            _ => None,
        }
    }

    /// A variable of `class` that holds what `pointer` points to: the same one if possible, else a copy.
    pub(super) fn hand_over(&mut self, pointer: Value, class: StorageClass) -> Variable {
        let place = self.place(pointer);
        if place.class == class && place.indices.is_empty() {
            return Variable { id: place.base, class, form: place.form };
        }
        let (ty, copy) = (place.ty, self.module.outgoing(class, place.ty));
        let value = self.load(place);
        self.store(Place::new(copy, ty), value);
        copy
    }

    /// Traces a ray or calls a callable shader, by Khronos's instruction or by NVIDIA's.
    pub(super) fn call_shader(&mut self, opcodes: [Opcode; 2], op: StageOp, args: &[Value]) {
        let (&pointer, others) = args.split_last().expect("a payload");
        let is_nv = self.module.options.uses_nv_ray_tracing();
        if op == StageOp::TraceRay && !is_nv {
            self.require_ray_flags(self.known(args[1]));
        }
        let (mut operands, payload) = (self.ids(others), self.hand_over(pointer, self.outgoing_class(op)));
        operands.push(if is_nv { self.payload_location(payload.id) } else { payload.id });
        self.statement(opcodes[usize::from(is_nv)], &operands);
        let place = self.place(pointer);
        if place.base != payload.id {
            let value = self.load(Place::new(payload, place.ty));
            self.store(place, value);
        }
    }

    fn payload_location(&mut self, payload: Word) -> Word {
        let locations = &mut self.payload_locations;
        let location = locations.iter().position(|&known| known == payload).unwrap_or_else(|| {
            self.module.out.decorate(payload, Decoration::Location, &[locations.len() as Word]);
            locations.push(payload);
            locations.len() - 1
        });
        self.module.u32(location as u32)
    }

    fn require_ray_flags(&mut self, flags: Option<u32>) {
        let culls_primitives = RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR;
        if flags.is_some_and(|flags| flags & culls_primitives.bits() != 0) {
            self.module.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if flags.is_some_and(|flags| flags & RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT.bits() != 0) {
            self.module.require(Capability::RayTracingOpacityMicromapEXT);
        }
    }

    pub(super) fn report_hit(&mut self, args: &[Value]) -> Word {
        self.hand_over(args[2], self.outgoing_class(StageOp::ReportHit));
        let operands = self.ids(&args[..2]);
        self.effect(Opcode::ReportIntersectionKHR, TypeId::BOOL, &operands)
    }

    /// Khronos's instructions end their block, and NVIDIA's do not.
    pub(super) fn end_hit(&mut self, [khronos, nv]: [Opcode; 2]) {
        if self.module.options.uses_nv_ray_tracing() {
            self.statement(nv, &[]);
            self.terminate(Opcode::Return, &[]);
        } else {
            self.terminate(khronos, &[]);
        }
    }

    pub(super) fn ray_property(&mut self, property: RayProperty, ty: TypeId) -> Word {
        let builtin = match row(property).0.expect("a stage has this property") {
            BuiltIn::RayGeometryIndexKHR if self.module.options.uses_nv_ray_tracing() => {
                return self.refuse(ty, "`SPV_NV_ray_tracing` has no geometry index");
            }
            BuiltIn::HitKindKHR if self.module.entry.stage() == Some(Stage::Intersection) => {
                return self.refuse(ty, "in Vulkan, an intersection shader has no `HitKind`");
            }
            builtin => builtin,
        };
        self.load_builtin(builtin, ty)
    }

    pub(super) fn ray_query(&mut self, op: RayQueryOp, ty: TypeId, args: &[Value]) -> Word {
        if op != RayQueryOp::New && !self.function[args[0]].op.makes_new_object() {
            return self.refuse(ty, "in SPIR-V, this must always be the same ray query");
        }
        let opcode = match op {
            RayQueryOp::New => return self.new_local(TypeId::RAY_QUERY),
            RayQueryOp::Ray(property) => return self.query_property(property, ty, args[0], None),
            RayQueryOp::Candidate(property) => return self.query_property(property, ty, args[0], Some(0)),
            RayQueryOp::Committed(property) => return self.query_property(property, ty, args[0], Some(1)),
            RayQueryOp::Proceed => Opcode::RayQueryProceedKHR,
            RayQueryOp::Trace => Opcode::RayQueryInitializeKHR,
            RayQueryOp::Abort => Opcode::RayQueryTerminateKHR,
            RayQueryOp::CommitTriangle => Opcode::RayQueryConfirmIntersectionKHR,
            RayQueryOp::CommitProcedural => Opcode::RayQueryGenerateIntersectionKHR,
        };
        let mut operands = self.ids(args);
        match op {
            RayQueryOp::Proceed => return self.effect(opcode, ty, &operands),
            RayQueryOp::Trace => operands[2] = self.query_flags(args[0], args[2]),
            _ => {}
        }
        self.statement(opcode, &operands);
        NO_RESULT
    }

    /// The flags of a trace, together with those of the query's type.
    fn query_flags(&mut self, query: Value, flags: Value) -> Word {
        let of_type = self.known(self.function.args(query)[0]).expect("the flags of a type are constant");
        self.require_ray_flags(Some(of_type | self.known(flags).unwrap_or(0)));
        match self.known(flags) {
            Some(flags) => self.module.u32(of_type | flags),
            None if of_type == 0 => self.id(flags),
            None => {
                let operands = [self.bits(flags), self.module.u32(of_type)];
                self.op(Opcode::BitwiseOr, TypeId::U32, &operands)
            }
        }
    }

    /// `intersection` is SPIR-V's number for the candidate or the committed one.
    fn query_property(&mut self, property: RayProperty, ty: TypeId, query: Value, intersection: Option<u32>) -> Word {
        let (opcode, mut operands) =
            (row(property).1.expect("a query has this property"), Words::from_slice(&[self.id(query)]));
        if property == RayProperty::ProceduralNonOpaque {
            let is_opaque = self.op(opcode, ty, &operands);
            return self.op(Opcode::LogicalNot, ty, &[is_opaque]);
        }
        operands.extend(intersection.map(|number| self.module.u32(number)));
        self.op(opcode, ty, &operands)
    }
}
