// TARGET: dxil
// DXIL: allocateRayQuery(i32 178, i32 4)
// DXIL: rayQuery_StateMatrix.f32(i32 188...i32 2, i8 3)
// DXIL: Raytracing tier 1.1 features
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 10 };
    query.TraceRayInline(scene, 0, 0xFF, ray);
    while (query.Proceed()) {
        if (query.CandidateTriangleBarycentrics().y > 0.5) query.CommitNonOpaqueTriangleHit();
    }
    results[0] = query.CommittedObjectToWorld3x4()[2][3];
}
