// TARGET: dxil
// DXIL: select i1
RaytracingAccelerationStructure Scene;
RWByteAddressBuffer Data;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RayQuery<RAY_FLAG_NONE> queries[2];
    queries[lane].TraceRayInline(Scene, 0, 1, Data.Load<RayDesc>(0));
    Data.Store(0, queries[0].Proceed());
}
