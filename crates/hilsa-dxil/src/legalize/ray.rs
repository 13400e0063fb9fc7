//! What can be asked of a ray, in a ray-tracing stage or through a query.

use hilsa_core::op::{RayProperty, RayQueryOp};
use hilsa_ir::{Builder, Type, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::{Args, call, perform};
use crate::ops::DxOp;

/// Who is asked.
#[derive(Clone, Copy)]
enum Subject {
    Stage,
    Query,
    Candidate,
    Committed,
}

/// The operation that reads a property of each [`Subject`].
#[rustfmt::skip]
fn readers(property: RayProperty) -> [Option<DxOp>; 4] {
    use DxOp::*;
    use RayProperty as Of;
    let ray = |stage, query| [Some(stage), Some(query), None, None];
    let hit = |stage, candidate, committed| [stage, None, Some(candidate), Some(committed)];
    match property {
        Of::DispatchIndex => [Some(DispatchRaysIndex), None, None, None],
        Of::DispatchDimensions => [Some(DispatchRaysDimensions), None, None, None],
        Of::HitKind => [Some(HitKind), None, None, None],
        Of::ProceduralNonOpaque => [None, None, Some(CandidateProceduralNonOpaque), None],
        Of::WorldOrigin => ray(WorldRayOrigin, QueryWorldOrigin),
        Of::WorldDirection => ray(WorldRayDirection, QueryWorldDirection),
        Of::TMin => ray(RayTMin, QueryTMin),
        Of::Flags => ray(RayFlags, QueryFlags),
        Of::ObjectOrigin => hit(Some(ObjectRayOrigin), CandidateObjectOrigin, CommittedObjectOrigin),
        Of::ObjectDirection => hit(Some(ObjectRayDirection), CandidateObjectDirection, CommittedObjectDirection),
        Of::T => hit(Some(RayTCurrent), CandidateT, CommittedT),
        Of::PrimitiveIndex => hit(Some(PrimitiveIndex), CandidatePrimitiveIndex, CommittedPrimitiveIndex),
        Of::InstanceId => hit(Some(InstanceId), CandidateInstanceId, CommittedInstanceId),
        Of::InstanceIndex => hit(Some(InstanceIndex), CandidateInstanceIndex, CommittedInstanceIndex),
        Of::GeometryIndex => hit(Some(GeometryIndex), CandidateGeometryIndex, CommittedGeometryIndex),
        Of::ObjectToWorld => hit(Some(ObjectToWorld), CandidateObjectToWorld, CommittedObjectToWorld),
        Of::WorldToObject => hit(Some(WorldToObject), CandidateWorldToObject, CommittedWorldToObject),
        Of::HitType => hit(None, CandidateType, CommittedStatus),
        Of::HitGroupContribution => hit(None, CandidateHitGroupContribution, CommittedHitGroupContribution),
        Of::Barycentrics => hit(None, CandidateBarycentrics, CommittedBarycentrics),
        Of::FrontFace => hit(None, CandidateFrontFace, CommittedFrontFace),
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
        RayQueryOp::New => smallvec![call(b, DxOp::AllocateRayQuery, TypeId::U32, args)],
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
