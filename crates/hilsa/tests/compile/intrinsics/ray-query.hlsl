// A search along a ray, with transforms in both layouts.
// SPIRV: OpRayQueryGetIntersectionObjectToWorldKHR
// DXIL: @dx.op.rayQuery_StateMatrix

RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float3> Out;

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { Out[0], 0, Out[1], 100 };
    RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> query;
    query.TraceRayInline(Scene, RAY_FLAG_NONE, 0xFF, ray);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE)
            query.CommitProceduralPrimitiveHit(1);
        else if (query.CandidateTriangleBarycentrics().x > 0.5)
            query.CommitNonOpaqueTriangleHit();
    }
    if (query.CommittedStatus() != COMMITTED_NOTHING) {
        float4 hit = float4(query.CommittedObjectRayOrigin() * query.CommittedRayT(), 1);
        Out[0] = mul(query.CommittedObjectToWorld3x4(), hit) + mul(hit, query.CommittedWorldToObject4x3());
    }
}
