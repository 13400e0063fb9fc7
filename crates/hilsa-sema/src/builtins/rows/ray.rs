//! Ray tracing: the intrinsics of its stages, and the methods of `RayQuery`.

use hilsa_core::op::RayProperty::{self, *};
use hilsa_core::op::{RayQueryOp, StageOp};

use super::vocabulary::*;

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
    Row::new(name, parameters, result, Lowering::Stage(op))
}

const fn property(name: &'static str, result: Pattern, property: RayProperty, feature: Feature) -> Row {
    stage(name, &[], result, StageOp::Ray(property)).needs(feature).doc(describe(property))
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
    .needs(feature::TRACE_RAY)
    .doc("Traces a ray, running the shaders of what it hits or misses."),
    stage("CallShader", &[input("index", UINT), PAYLOAD], VOID, StageOp::CallShader)
        .needs(feature::CALL_SHADER)
        .doc("Runs a callable shader."),
    stage(
        "ReportHit",
        &[input("distance", FLOAT), input("kind", UINT), object("attributes", Object::Payload)],
        BOOL,
        StageOp::ReportHit,
    )
    .needs(feature::REPORT_HIT)
    .doc("Reports an intersection, and says whether it was accepted."),
    stage("IgnoreHit", &[], VOID, StageOp::IgnoreHit)
        .needs(feature::ANY_HIT)
        .doc("Rejects the hit and ends the shader."),
    stage("AcceptHitAndEndSearch", &[], VOID, StageOp::AcceptHitAndEndSearch)
        .needs(feature::ANY_HIT)
        .doc("Takes the hit as the closest and ends the shader."),
    property("DispatchRaysIndex", vector(Uint, 3), DispatchIndex, feature::RAY_DISPATCH),
    property("DispatchRaysDimensions", vector(Uint, 3), DispatchDimensions, feature::RAY_DISPATCH),
    property("WorldRayOrigin", FLOAT3, WorldOrigin, feature::CURRENT_RAY),
    property("WorldRayDirection", FLOAT3, WorldDirection, feature::CURRENT_RAY),
    property("RayTMin", FLOAT, TMin, feature::CURRENT_RAY),
    property("RayTCurrent", FLOAT, RayProperty::T, feature::CURRENT_RAY),
    property("RayFlags", UINT, Flags, feature::CURRENT_RAY),
    property("ObjectRayOrigin", FLOAT3, ObjectOrigin, feature::CURRENT_HIT),
    property("ObjectRayDirection", FLOAT3, ObjectDirection, feature::CURRENT_HIT),
    property("PrimitiveIndex", UINT, PrimitiveIndex, feature::CURRENT_HIT),
    property("InstanceID", UINT, InstanceId, feature::CURRENT_HIT),
    property("InstanceIndex", UINT, InstanceIndex, feature::CURRENT_HIT),
    property("GeometryIndex", UINT, GeometryIndex, feature::GEOMETRY_INDEX),
    property("HitKind", UINT, HitKind, feature::CURRENT_HIT),
    property("ObjectToWorld", WIDE, ObjectToWorld, feature::CURRENT_HIT),
    property("ObjectToWorld3x4", WIDE, ObjectToWorld, feature::CURRENT_HIT),
    property("ObjectToWorld4x3", TALL, ObjectToWorld, feature::CURRENT_HIT),
    property("WorldToObject", WIDE, WorldToObject, feature::CURRENT_HIT),
    property("WorldToObject3x4", WIDE, WorldToObject, feature::CURRENT_HIT),
    property("WorldToObject4x3", TALL, WorldToObject, feature::CURRENT_HIT),
];

const fn query(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: RayQueryOp) -> Row {
    Row::new(name, parameters, result, Lowering::RayQuery(op)).on(Owners::RAY_QUERY).needs(feature::RAY_QUERY)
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
