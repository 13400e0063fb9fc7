//! Ray tracing: the intrinsics of its stages, and the methods of `RayQuery`.

use hilsa_core::op::RayProperty::{self, *};
use hilsa_core::op::{RayQueryOp, StageOp};

use super::vocabulary::*;

const HIT: Stages = Stages::of(&[Stage::Intersection, Stage::AnyHit, Stage::ClosestHit]);
const IN_FLIGHT: Stages = HIT.union(Stages::of(&[Stage::Miss]));
const TRACING: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
const ANY_HIT: Stages = Stages::of(&[Stage::AnyHit]);

const SCENE: Parameter = object("scene", Object::AccelerationStructure);
const FLAGS: Parameter = input("flags", UINT);
const MASK: Parameter = input("instance_mask", UINT);
const RAY: Parameter = object("ray", Object::RayDesc);
const PAYLOAD: Parameter = object("payload", Object::Payload).passed(Passing::InOut);
const FLOAT3: Pattern = vector(Float, 3);
const WIDE: Pattern = matrix(Float, 3, 4);
const TALL: Pattern = matrix(Float, 4, 3);

const fn describe(property: RayProperty) -> &'static str {
    match property {
        DispatchIndex => "This thread's position in the dispatch.",
        DispatchDimensions => "The size of the dispatch.",
        WorldOrigin => "The ray's origin in world space.",
        WorldDirection => "The ray's direction in world space.",
        ObjectOrigin => "The ray's origin in the instance's space.",
        ObjectDirection => "The ray's direction in the instance's space.",
        TMin => "The distance at which the ray starts.",
        RayProperty::T => "The distance of the hit.",
        Flags => "The flags that the ray is traced with.",
        PrimitiveIndex => "The primitive's position in its geometry.",
        InstanceId => "The number that the host gave the instance.",
        InstanceIndex => "The instance's position in the scene.",
        GeometryIndex => "The geometry's position in its instance.",
        HitKind => "The kind of hit that was reported.",
        ObjectToWorld => "The transform from the instance's space to world space.",
        WorldToObject => "The transform from world space to the instance's space.",
        HitType => "Whether a triangle or a procedural primitive was hit.",
        HitGroupContribution => "What the instance adds to the index of the hit group.",
        Barycentrics => "Where the triangle was hit.",
        FrontFace => "Whether the triangle was hit from the front.",
        ProceduralNonOpaque => "Whether the procedural primitive is not opaque.",
    }
}

const fn stage(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: StageOp) -> Row {
    Row::new(name, parameters, result, Lowering::Stage(op)).since(3)
}

const fn property(name: &'static str, result: Pattern, property: RayProperty, stages: Stages) -> Row {
    stage(name, &[], result, StageOp::Ray(property)).stages(stages).doc(describe(property))
}

pub(super) const PIPELINE: &[Row] = &[
    stage(
        "TraceRay",
        &[
            SCENE,
            FLAGS,
            MASK,
            input("group_offset", UINT),
            input("group_stride", UINT),
            input("miss", UINT),
            RAY,
            PAYLOAD,
        ],
        VOID,
        StageOp::TraceRay,
    )
    .stages(TRACING)
    .doc("Traces a ray, running the shaders of what it hits or misses."),
    stage("CallShader", &[input("index", UINT), PAYLOAD], VOID, StageOp::CallShader)
        .stages(TRACING.union(Stages::of(&[Stage::Callable])))
        .doc("Runs a callable shader."),
    stage(
        "ReportHit",
        &[input("distance", FLOAT), input("kind", UINT), object("attributes", Object::Payload)],
        BOOL,
        StageOp::ReportHit,
    )
    .stages(Stages::of(&[Stage::Intersection]))
    .doc("Reports an intersection, and says whether it was accepted."),
    stage("IgnoreHit", &[], VOID, StageOp::IgnoreHit).stages(ANY_HIT).doc("Rejects the hit and ends the shader."),
    stage("AcceptHitAndEndSearch", &[], VOID, StageOp::AcceptHitAndEndSearch)
        .stages(ANY_HIT)
        .doc("Takes the hit as the closest and ends the shader."),
    property("DispatchRaysIndex", vector(Uint, 3), DispatchIndex, Stages::RAY_TRACING),
    property("DispatchRaysDimensions", vector(Uint, 3), DispatchDimensions, Stages::RAY_TRACING),
    property("WorldRayOrigin", FLOAT3, WorldOrigin, IN_FLIGHT),
    property("WorldRayDirection", FLOAT3, WorldDirection, IN_FLIGHT),
    property("RayTMin", FLOAT, TMin, IN_FLIGHT),
    property("RayTCurrent", FLOAT, RayProperty::T, IN_FLIGHT),
    property("RayFlags", UINT, Flags, IN_FLIGHT),
    property("ObjectRayOrigin", FLOAT3, ObjectOrigin, HIT),
    property("ObjectRayDirection", FLOAT3, ObjectDirection, HIT),
    property("PrimitiveIndex", UINT, PrimitiveIndex, HIT),
    property("InstanceID", UINT, InstanceId, HIT),
    property("InstanceIndex", UINT, InstanceIndex, HIT),
    property("GeometryIndex", UINT, GeometryIndex, HIT).since(5),
    property("HitKind", UINT, HitKind, HIT),
    property("ObjectToWorld", WIDE, ObjectToWorld, HIT),
    property("ObjectToWorld3x4", WIDE, ObjectToWorld, HIT),
    property("ObjectToWorld4x3", TALL, ObjectToWorld, HIT),
    property("WorldToObject", WIDE, WorldToObject, HIT),
    property("WorldToObject3x4", WIDE, WorldToObject, HIT),
    property("WorldToObject4x3", TALL, WorldToObject, HIT),
];

const fn query(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: RayQueryOp) -> Row {
    Row::new(name, parameters, result, Lowering::RayQuery(op)).on(Owners::RAY_QUERY).since(5)
}

const fn of_ray(name: &'static str, result: Pattern, property: RayProperty) -> Row {
    query(name, &[], result, RayQueryOp::Ray(property)).doc(describe(property))
}

const fn candidate(name: &'static str, result: Pattern, property: RayProperty) -> Row {
    query(name, &[], result, RayQueryOp::Candidate(property)).doc(describe(property))
}

const fn committed(name: &'static str, result: Pattern, property: RayProperty) -> Row {
    query(name, &[], result, RayQueryOp::Committed(property)).doc(describe(property))
}

pub(super) const QUERY: &[Row] = &[
    query("TraceRayInline", &[SCENE, FLAGS, MASK, RAY], VOID, RayQueryOp::Trace).doc("Starts a search along a ray."),
    query("Proceed", &[], BOOL, RayQueryOp::Proceed)
        .doc("Searches on, and says whether a candidate awaits a decision."),
    query("Abort", &[], VOID, RayQueryOp::Abort).doc("Ends the search."),
    query("CommitNonOpaqueTriangleHit", &[], VOID, RayQueryOp::CommitTriangle).doc("Accepts the candidate triangle."),
    query("CommitProceduralPrimitiveHit", &[input("distance", FLOAT)], VOID, RayQueryOp::CommitProcedural)
        .doc("Accepts a hit on the candidate procedural primitive."),
    of_ray("RayFlags", UINT, Flags),
    of_ray("RayTMin", FLOAT, TMin),
    of_ray("WorldRayOrigin", FLOAT3, WorldOrigin),
    of_ray("WorldRayDirection", FLOAT3, WorldDirection),
    candidate("CandidateType", UINT, HitType),
    candidate("CandidateProceduralPrimitiveNonOpaque", BOOL, ProceduralNonOpaque),
    candidate("CandidateTriangleRayT", FLOAT, RayProperty::T),
    candidate("CandidateTriangleFrontFace", BOOL, FrontFace),
    candidate("CandidateTriangleBarycentrics", vector(Float, 2), Barycentrics),
    candidate("CandidateInstanceIndex", UINT, InstanceIndex),
    candidate("CandidateInstanceID", UINT, InstanceId),
    candidate("CandidateInstanceContributionToHitGroupIndex", UINT, HitGroupContribution),
    candidate("CandidateGeometryIndex", UINT, GeometryIndex),
    candidate("CandidatePrimitiveIndex", UINT, PrimitiveIndex),
    candidate("CandidateObjectRayOrigin", FLOAT3, ObjectOrigin),
    candidate("CandidateObjectRayDirection", FLOAT3, ObjectDirection),
    candidate("CandidateObjectToWorld3x4", WIDE, ObjectToWorld),
    candidate("CandidateObjectToWorld4x3", TALL, ObjectToWorld),
    candidate("CandidateWorldToObject3x4", WIDE, WorldToObject),
    candidate("CandidateWorldToObject4x3", TALL, WorldToObject),
    committed("CommittedStatus", UINT, HitType),
    committed("CommittedRayT", FLOAT, RayProperty::T),
    committed("CommittedTriangleFrontFace", BOOL, FrontFace),
    committed("CommittedTriangleBarycentrics", vector(Float, 2), Barycentrics),
    committed("CommittedInstanceIndex", UINT, InstanceIndex),
    committed("CommittedInstanceID", UINT, InstanceId),
    committed("CommittedInstanceContributionToHitGroupIndex", UINT, HitGroupContribution),
    committed("CommittedGeometryIndex", UINT, GeometryIndex),
    committed("CommittedPrimitiveIndex", UINT, PrimitiveIndex),
    committed("CommittedObjectRayOrigin", FLOAT3, ObjectOrigin),
    committed("CommittedObjectRayDirection", FLOAT3, ObjectDirection),
    committed("CommittedObjectToWorld3x4", WIDE, ObjectToWorld),
    committed("CommittedObjectToWorld4x3", TALL, ObjectToWorld),
    committed("CommittedWorldToObject3x4", WIDE, WorldToObject),
    committed("CommittedWorldToObject4x3", TALL, WorldToObject),
];
