//! What can be asked of a ray, in a ray-tracing stage or through a query or a hit object.

use hilsa_core::op::{HitOp, RayProperty, RayQueryOp};
use hilsa_ir::{Builder, Type, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::{Args, call, perform, unused};
use crate::ops::DxOp;

/// Who is asked.
#[derive(Clone, Copy)]
enum Subject {
    Stage,
    Query,
    Candidate,
    Committed,
    Hit,
}

/// The operation that reads a property of each [`Subject`].
#[rustfmt::skip]
fn readers(property: RayProperty) -> [Option<DxOp>; 5] {
    use DxOp::*;
    use RayProperty as Of;
    let ray = |stage, query, object| [Some(stage), Some(query), None, None, Some(object)];
    let hit = |stage, candidate, committed, object| [Some(stage), None, Some(candidate), Some(committed), Some(object)];
    let queried = |candidate, committed| [None, None, Some(candidate), Some(committed), None];
    let of_object = |object| [None, None, None, None, Some(object)];
    match property {
        Of::DispatchIndex => [Some(DispatchRaysIndex), None, None, None, None],
        Of::DispatchDimensions => [Some(DispatchRaysDimensions), None, None, None, None],
        Of::HitKind => [Some(HitKind), None, None, None, Some(HitHitKind)],
        Of::ProceduralNonOpaque => [None, None, Some(CandidateProceduralNonOpaque), None, None],
        Of::WorldOrigin => ray(WorldRayOrigin, QueryWorldOrigin, HitWorldOrigin),
        Of::WorldDirection => ray(WorldRayDirection, QueryWorldDirection, HitWorldDirection),
        Of::TMin => ray(RayTMin, QueryTMin, HitTMin),
        Of::Flags => ray(RayFlags, QueryFlags, HitFlags),
        Of::ObjectOrigin => hit(ObjectRayOrigin, CandidateObjectOrigin, CommittedObjectOrigin, HitObjectOrigin),
        Of::ObjectDirection =>
            hit(ObjectRayDirection, CandidateObjectDirection, CommittedObjectDirection, HitObjectDirection),
        Of::T => hit(RayTCurrent, CandidateT, CommittedT, HitT),
        Of::PrimitiveIndex => hit(PrimitiveIndex, CandidatePrimitiveIndex, CommittedPrimitiveIndex, HitPrimitiveIndex),
        Of::InstanceId => hit(InstanceId, CandidateInstanceId, CommittedInstanceId, HitInstanceId),
        Of::InstanceIndex => hit(InstanceIndex, CandidateInstanceIndex, CommittedInstanceIndex, HitInstanceIndex),
        Of::GeometryIndex => hit(GeometryIndex, CandidateGeometryIndex, CommittedGeometryIndex, HitGeometryIndex),
        Of::ObjectToWorld => hit(ObjectToWorld, CandidateObjectToWorld, CommittedObjectToWorld, HitObjectToWorld),
        Of::WorldToObject => hit(WorldToObject, CandidateWorldToObject, CommittedWorldToObject, HitWorldToObject),
        Of::HitType => queried(CandidateType, CommittedStatus),
        Of::HitGroupContribution => queried(CandidateHitGroupContribution, CommittedHitGroupContribution),
        Of::Barycentrics => queried(CandidateBarycentrics, CommittedBarycentrics),
        Of::FrontFace => queried(CandidateFrontFace, CommittedFrontFace),
        Of::IsHit => of_object(HitIsHit),
        Of::IsMiss => of_object(HitIsMiss),
        Of::IsNop => of_object(HitIsNop),
        Of::ShaderTableIndex => of_object(HitShaderTableIndex),
    }
}

/// DXIL has the transposes of the IR's matrices.
fn read(b: &mut Builder, (property, subject): (RayProperty, Subject), ty: TypeId, query: &[Value]) -> Values {
    let op = readers(property)[subject as usize].expect("a property that its subject has");
    let (scalar, rows, columns) = match b.pool.ty(ty) {
        Type::Matrix { scalar, rows, columns } => (scalar, rows, columns),
        _ => (ty.component(), 1, ty.lanes()),
    };
    let read_one = |position: u16| {
        let mut args = Args::from_slice(query);
        args.extend([position % columns, position / columns].map(|index| b.u32(index.into())));
        call(b, op, TypeId::scalar(scalar), &args[..op.row().params.len()])
    };
    (0..rows * columns).map(read_one).collect()
}

pub(super) fn stage_property(b: &mut Builder, property: RayProperty, ty: TypeId) -> Values {
    read(b, (property, Subject::Stage), ty, &[])
}

/// A query is a 32-bit integer.
pub(super) fn query(b: &mut Builder, op: RayQueryOp, ty: TypeId, args: &[Value]) -> Values {
    match op {
        RayQueryOp::New if args.len() == 1 => smallvec![call(b, DxOp::AllocateRayQuery, TypeId::U32, args)],
        RayQueryOp::New => smallvec![call(b, DxOp::AllocateRayQuery2, TypeId::U32, args)],
        RayQueryOp::Proceed => smallvec![call(b, DxOp::QueryProceed, TypeId::BOOL, args)],
        RayQueryOp::Trace => perform(b, DxOp::QueryTrace, args),
        RayQueryOp::Abort => perform(b, DxOp::QueryAbort, args),
        RayQueryOp::CommitTriangle => perform(b, DxOp::QueryCommitTriangle, args),
        RayQueryOp::CommitProcedural => perform(b, DxOp::QueryCommitProcedural, args),
        RayQueryOp::Ray(property) => read(b, (property, Subject::Query), ty, args),
        RayQueryOp::Candidate(property) => read(b, (property, Subject::Candidate), ty, args),
        RayQueryOp::Committed(property) => read(b, (property, Subject::Committed), ty, args),
    }
}

pub(super) fn hit(b: &mut Builder, op: HitOp, ty: TypeId, mut args: Args) -> Values {
    let op = match op {
        HitOp::Get(property) => return read(b, (property, Subject::Hit), ty, &args),
        HitOp::Nop => DxOp::HitMakeNop,
        HitOp::Miss => DxOp::HitMakeMiss,
        HitOp::Trace => DxOp::HitTrace,
        HitOp::FromQuery if args.len() == 1 => DxOp::HitFromQuery,
        HitOp::FromQuery => DxOp::HitFromQueryWithAttributes,
        HitOp::Invoke => DxOp::HitInvoke,
        HitOp::Attributes => DxOp::HitAttributes,
        HitOp::SetShaderTableIndex => DxOp::HitSetShaderTableIndex,
        HitOp::RootConstant => DxOp::HitRootConstant,
        HitOp::Reorder => {
            match args.len() {
                1 => args.extend([unused(b), b.u32(0)]),
                2 => args.insert(0, call(b, DxOp::HitMakeNop, TypeId::HIT, &[])),
                _ => {}
            }
            DxOp::MaybeReorderThread
        }
    };
    if ty == TypeId::VOID { perform(b, op, &args) } else { smallvec![call(b, op, ty, &args)] }
}
