//! The signatures of wave, stage, ray and node operations.

use hilsa_core::Scalar;
use hilsa_core::op::{HitOp, InterpolateOp, NodeOp, RayProperty, RayQueryOp, Reduction, StageOp, WaveOp};

use super::arithmetic::is_number;
use super::operands::{Signature, is_index, lanes};
use crate::{Type, TypeId};

const VOID: TypeId = TypeId::VOID;
const BOOL: TypeId = TypeId::BOOL;
const U32: TypeId = TypeId::U32;
const F32: TypeId = TypeId::F32;
const F32X2: TypeId = TypeId::vector(Scalar::F32, 2);
const F32X3: TypeId = TypeId::vector(Scalar::F32, 3);
const LANE_MASK: TypeId = TypeId::vector(Scalar::U32, 4);
const QUERY: TypeId = TypeId::RAY_QUERY;
const HIT: TypeId = TypeId::HIT;
const OUTPUT: TypeId = TypeId::NODE_OUTPUT;
const RECORDS: TypeId = TypeId::NODE_RECORDS;
const TRACE: &[TypeId] = &[TypeId::HANDLE, U32, U32, U32, U32, U32, F32X3, F32, F32X3, F32];

impl Signature<'_> {
    pub(super) fn wave(&self, op: WaveOp) -> bool {
        use WaveOp::*;
        let result = self.result;
        match op {
            IsFirstLane => self.is(&[], BOOL),
            LaneIndex | LaneCount => self.is(&[], U32),
            AnyTrue | AllTrue | QuadAny | QuadAll => self.is(&[BOOL], BOOL),
            AllEqual => self.maps(|_| true, Scalar::Bool),
            Ballot => self.is(&[BOOL], LANE_MASK),
            Match => result == LANE_MASK && matches!(*self.args, [value] if lanes(value).is_some()),
            ReadLaneAt | QuadReadLaneAt => lanes(result).is_some() && self.args == [result, U32],
            ReadLaneFirst | QuadAcrossX | QuadAcrossY | QuadAcrossDiagonal => self.is_componentwise(1, |_| true),
            Active(reduction) | Prefix(reduction) => matches!(*self.args, [value] if self.combines(reduction, value)),
            MultiPrefix(reduction) => matches!(*self.args, [value, LANE_MASK] if self.combines(reduction, value)),
        }
    }

    fn combines(&self, reduction: Reduction, value: TypeId) -> bool {
        let scalar = value.numeric().filter(|_| value == self.result).map(|(scalar, _)| scalar);
        match reduction {
            Reduction::Sum | Reduction::Product | Reduction::Min | Reduction::Max => scalar.is_some_and(is_number),
            Reduction::And | Reduction::Or | Reduction::Xor => scalar.is_some_and(Scalar::is_integer),
            Reduction::CountBits => value == BOOL && self.result == U32,
        }
    }

    pub(super) fn interpolate(&self, op: InterpolateOp) -> bool {
        let [input, ref place @ ..] = *self.args else { return false };
        let expected: &[TypeId] = match op {
            InterpolateOp::Centroid => &[],
            InterpolateOp::Sample | InterpolateOp::Vertex => &[U32],
            InterpolateOp::Snapped => &[TypeId::vector(Scalar::I32, 2)],
        };
        place == expected && self.pointee(input).unwrap_or(input) == self.result
    }

    pub(super) fn stage(&self, op: StageOp) -> bool {
        use StageOp::*;
        match op {
            Discard | EmitVertex(_) | EndPrimitive(_) | IgnoreHit | AcceptHitAndEndSearch => self.is(&[], VOID),
            IsHelperLane => self.is(&[], BOOL),
            RenderTargetSampleCount => self.is(&[], U32),
            RenderTargetSamplePosition => self.result == F32X2 && matches!(*self.args, [sample] if is_index(sample)),
            SetMeshOutputCounts => self.is(&[U32, U32], VOID),
            DispatchMesh => self.is_with_payload(&[U32; 3], VOID),
            TraceRay => self.is_with_payload(TRACE, VOID),
            ReportHit => self.is_with_payload(&[F32, U32], BOOL),
            CallShader => self.is_with_payload(&[U32], VOID),
            Ray(property) => self.args.is_empty() && self.gives(property),
            Hit(op) => self.hit(op),
            Node(op) => self.node(op),
            ScopedBarrier => {
                self.result == VOID
                    && matches!(*self.args, [U32 | TypeId::HANDLE | RECORDS, U32])
                    && self.is_constant(1)
            }
        }
    }

    fn hit(&self, op: HitOp) -> bool {
        match op {
            HitOp::Nop => self.is(&[], HIT),
            HitOp::Miss => self.is(&[U32, U32, F32X3, F32, F32X3, F32], HIT),
            HitOp::Trace => self.is_with_payload(TRACE, HIT),
            HitOp::FromQuery => self.is(&[QUERY], HIT) || self.is_with_payload(&[QUERY, U32], HIT),
            HitOp::Invoke | HitOp::Attributes => self.is_with_payload(&[HIT], VOID),
            HitOp::Reorder => self.result == VOID && matches!(self.args, [HIT] | [U32, U32] | [HIT, U32, U32]),
            HitOp::Get(property) => self.args == [HIT] && self.gives(property),
            HitOp::SetShaderTableIndex => self.is(&[HIT, U32], HIT),
            HitOp::RootConstant => self.is(&[HIT, U32], U32),
        }
    }

    fn node(&self, op: NodeOp) -> bool {
        match op {
            NodeOp::Input => self.is(&[], RECORDS),
            NodeOp::Output(_) => self.is(&[], OUTPUT),
            NodeOp::Element => self.is(&[OUTPUT, U32], OUTPUT),
            NodeOp::IsValid => self.is(&[OUTPUT], BOOL),
            NodeOp::Allocate { .. } => self.is(&[OUTPUT, U32], RECORDS),
            NodeOp::Increment { .. } => self.is(&[OUTPUT, U32], VOID),
            NodeOp::Record => self.args == [RECORDS, U32] && self.pointer(self.result).is_some(),
            NodeOp::Count => self.is(&[RECORDS], U32),
            NodeOp::Complete => self.is(&[RECORDS], VOID),
            NodeOp::FinishedSharing => self.is(&[RECORDS], BOOL),
            NodeOp::RemainingRecursion => self.is(&[], U32),
        }
    }

    /// Whether these operands are followed by a pointer.
    fn is_with_payload(&self, args: &[TypeId], result: TypeId) -> bool {
        self.result == result && matches!(self.args.strip_prefix(args), Some(&[last]) if self.pointer(last).is_some())
    }

    pub(super) fn ray_query(&self, op: RayQueryOp) -> bool {
        use RayQueryOp::*;
        match op {
            New => {
                (self.is(&[U32], QUERY) || self.is(&[U32, U32], QUERY))
                    && (0..self.args.len()).all(|at| self.is_constant(at))
            }
            Trace => self.is(&[QUERY, TypeId::HANDLE, U32, U32, F32X3, F32, F32X3, F32], VOID),
            Proceed => self.is(&[QUERY], BOOL),
            Abort | CommitTriangle => self.is(&[QUERY], VOID),
            CommitProcedural => self.is(&[QUERY, F32], VOID),
            Ray(property) | Candidate(property) | Committed(property) => self.args == [QUERY] && self.gives(property),
        }
    }

    fn gives(&self, property: RayProperty) -> bool {
        use RayProperty::*;
        let expected = match property {
            DispatchIndex | DispatchDimensions => Type::Vector(Scalar::U32, 3),
            WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => Type::Vector(Scalar::F32, 3),
            TMin | T => Type::Scalar(Scalar::F32),
            Flags | PrimitiveIndex | InstanceId | InstanceIndex | GeometryIndex | HitKind | HitType
            | HitGroupContribution | ShaderTableIndex => Type::Scalar(Scalar::U32),
            ObjectToWorld | WorldToObject => Type::Matrix { scalar: Scalar::F32, rows: 4, columns: 3 },
            Barycentrics => Type::Vector(Scalar::F32, 2),
            FrontFace | ProceduralNonOpaque | IsHit | IsMiss | IsNop => Type::Scalar(Scalar::Bool),
        };
        self.pool.ty(self.result) == expected
    }
}
