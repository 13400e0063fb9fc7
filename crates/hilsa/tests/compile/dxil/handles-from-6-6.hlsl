// TARGET: dxil
// DXIL: createHandleFromBinding(i32 217, %dx.types.ResBind { i32 3, i32 3, i32 1, i8 1 }, i32 3, i1 false)
// DXIL: createHandleFromHeap
// DXIL: RWStructuredBuffer<stride=12, counter>
// DXIL: globallycoherent RWTexture2D<2xF32>
// DXIL: Resource descriptor heap indexing
RWStructuredBuffer<float3> points : register(u3, space1);
globallycoherent RWTexture2D<float2> flow : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Buffer<float> weights = ResourceDescriptorHeap[id.y];
    points[points.IncrementCounter()] = float3(flow[id], weights[id.x]);
}
