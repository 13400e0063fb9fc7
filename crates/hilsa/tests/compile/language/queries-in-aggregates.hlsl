// A ray query may be a field, a static or an element, and each is a query of its own.
// DXIL: allocateRayQuery(i32 178, i32 1)
// DXIL: allocateRayQuery(i32 178, i32 2)
// DXIL: allocateRayQuery(i32 178, i32 4)
RaytracingAccelerationStructure Scene;
RWStructuredBuffer<float> Out;

template <typename Query> float trace(inout Query query) {
    query.TraceRayInline(Scene, 0, 255, (RayDesc)1);
    query.Proceed();
    return query.CommittedRayT();
}

struct Probe {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    float measure() { return trace(query); }
};
static RayQuery<RAY_FLAG_FORCE_NON_OPAQUE> Kept;

[numthreads(1, 1, 1)]
void main() {
    Probe probe;
    RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> pair[2];
    Out[0] = probe.measure() + trace(Kept) + trace(pair[0]) + trace(pair[1]);
}
