// ARGS: -spirv -T cs_6_5 -fspv-target-env=vulkan1.2
// SPIRV: OpCapability RayTraversalPrimitiveCullingKHR
// SPIRV: OpRayQueryInitializeKHR ... %uint_516
// SPIRV: OpRayQueryGetIntersectionTKHR %float ... %uint_1
RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Distances;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
    RayDesc ray = {float3(id), 0, float3(0, 0, 1), 100};
    query.TraceRayInline(Scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xFF, ray);
    while (query.Proceed())
        if (query.CandidateTriangleFrontFace()) query.CommitNonOpaqueTriangleHit();
    Distances[id.x] = query.CommittedStatus() == COMMITTED_NOTHING ? -1 : query.CommittedRayT();
}
