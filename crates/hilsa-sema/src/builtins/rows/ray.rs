//! Ray tracing: the intrinsics of its stages, and the methods of `RayQuery` and `dx::HitObject`.

use hilsa_core::op::RayProperty::{self, *};
use hilsa_core::op::{HitOp, RayQueryOp, StageOp};

use super::vocabulary::*;

const SCENE: Parameter = object("scene", Object::AccelerationStructure);
const FLAGS: Parameter = input("flags", UINT);
const MASK: Parameter = input("instance_mask", UINT);
const RAY: Parameter = object("ray", Object::RayDesc);
const PAYLOAD: Parameter = object("payload", Object::Payload).passed(Passing::InOut);
const ATTRIBUTES: Parameter = object("attributes", Object::Payload);
const TRACE: &[Parameter] =
    &[SCENE, FLAGS, MASK, input("group_offset", UINT), input("group_stride", UINT), input("miss", UINT), RAY, PAYLOAD];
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
        IsHit => "Whether the ray hit something.",
        IsMiss => "Whether the ray missed.",
        IsNop => "Whether it is neither a hit nor a miss.",
        ShaderTableIndex => "The record of the shader table that `Invoke` runs.",
    }
}

const fn stage(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: StageOp) -> Row {
    Row::new(name, parameters, result, Lowering::Stage(op))
}

const fn property(name: &'static str, result: Pattern, property: RayProperty, feature: Feature) -> Row {
    stage(name, &[], result, StageOp::Ray(property)).needs(feature).doc(describe(property))
}

pub(super) const PIPELINE: &[Row] = &[
    stage("TraceRay", TRACE, VOID, StageOp::TraceRay)
        .needs(feature::TRACE_RAY)
        .check(checks::payload)
        .doc("Traces a ray, running the shaders of what it hits or misses."),
    stage("CallShader", &[input("index", UINT), PAYLOAD], VOID, StageOp::CallShader)
        .needs(feature::CALL_SHADER)
        .check(checks::payload)
        .doc("Runs a callable shader."),
    stage("ReportHit", &[input("distance", FLOAT), input("kind", UINT), ATTRIBUTES], BOOL, StageOp::ReportHit)
        .needs(feature::REPORT_HIT)
        .check(checks::payload)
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
    query("TraceRayInline", &[SCENE, FLAGS, MASK, RAY], VOID, RayQueryOp::Trace)
        .check(checks::traced_flags)
        .doc("Starts a search along a ray."),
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

const HIT: Parameter = object("hit", Object::Hit);
const QUERY_OBJECT: Parameter = object("query", Object::RayQuery);
const HINT: Parameter = input("hint", UINT);
const HINT_BITS: Parameter = input("hint_bits", UINT);

const fn hit(name: &'static str, parameters: &'static [Parameter], result: Pattern, op: HitOp) -> Row {
    stage(name, parameters, result, StageOp::Hit(op)).on(Owners::HIT_OBJECT).needs(feature::HIT_OBJECTS)
}

const fn make(name: &'static str, parameters: &'static [Parameter], op: HitOp) -> Row {
    hit(name, parameters, Pattern::Object(Object::Hit), op).on(Owners::HIT_OBJECT_TYPE)
}

const fn of_hit(name: &'static str, result: Pattern, property: RayProperty) -> Row {
    hit(name, &[], result, HitOp::Get(property)).doc(describe(property))
}

const fn reorder(parameters: &'static [Parameter]) -> Row {
    hit("MaybeReorderThread", parameters, VOID, HitOp::Reorder).on(Owners::DX).needs(feature::REORDERING)
}

pub(super) const REORDERING: &[Row] = &[
    reorder(&[HIT]).doc("Lets the device gather threads that will run the same shader."),
    reorder(&[HINT, HINT_BITS]).doc("Lets the device gather threads whose hints have the same low bits."),
    reorder(&[HIT, HINT, HINT_BITS]).doc("Both at once."),
    make("MakeNop", &[], HitOp::Nop).doc("Neither a hit nor a miss, as a variable without an initializer is."),
    make("MakeMiss", &[FLAGS, input("miss", UINT), RAY], HitOp::Miss).doc("A miss, without tracing."),
    make("TraceRay", TRACE, HitOp::Trace)
        .check(checks::payload)
        .doc("Traces a ray, but runs no closest-hit or miss shader."),
    make("FromRayQuery", &[QUERY_OBJECT], HitOp::FromQuery).doc("What a query has committed."),
    make("FromRayQuery", &[QUERY_OBJECT, input("kind", UINT), ATTRIBUTES], HitOp::FromQuery)
        .check(checks::payload)
        .doc("The same, for a procedural primitive."),
    hit("Invoke", &[HIT, PAYLOAD], VOID, HitOp::Invoke)
        .on(Owners::HIT_OBJECT_TYPE)
        .check(checks::payload)
        .doc("Runs the closest-hit or miss shader."),
    hit("GetAttributes", &[ATTRIBUTES.passed(Passing::Out)], VOID, HitOp::Attributes)
        .check(checks::payload)
        .doc("The attributes of the hit."),
    hit("SetShaderTableIndex", &[input("index", UINT)], VOID, HitOp::SetShaderTableIndex)
        .doc("Chooses the record that `Invoke` runs."),
    hit("LoadLocalRootTableConstant", &[input("offset", UINT)], UINT, HitOp::RootConstant)
        .doc("A word of that record."),
    of_hit("GetShaderTableIndex", UINT, ShaderTableIndex),
    of_hit("IsHit", BOOL, IsHit),
    of_hit("IsMiss", BOOL, IsMiss),
    of_hit("IsNop", BOOL, IsNop),
    of_hit("GetRayFlags", UINT, Flags),
    of_hit("GetRayTMin", FLOAT, TMin),
    of_hit("GetRayTCurrent", FLOAT, RayProperty::T),
    of_hit("GetWorldRayOrigin", FLOAT3, WorldOrigin),
    of_hit("GetWorldRayDirection", FLOAT3, WorldDirection),
    of_hit("GetObjectRayOrigin", FLOAT3, ObjectOrigin),
    of_hit("GetObjectRayDirection", FLOAT3, ObjectDirection),
    of_hit("GetObjectToWorld3x4", WIDE, ObjectToWorld),
    of_hit("GetObjectToWorld4x3", TALL, ObjectToWorld),
    of_hit("GetWorldToObject3x4", WIDE, WorldToObject),
    of_hit("GetWorldToObject4x3", TALL, WorldToObject),
    of_hit("GetGeometryIndex", UINT, GeometryIndex),
    of_hit("GetInstanceIndex", UINT, InstanceIndex),
    of_hit("GetInstanceID", UINT, InstanceId),
    of_hit("GetPrimitiveIndex", UINT, PrimitiveIndex),
    of_hit("GetHitKind", UINT, HitKind),
];
