// Neighbouring words are read and written with one call, and one element of a large array is read alone.
// ARGS: -T cs_6_2
// DXIL: @dx.op.rawBufferLoad.f32(i32 139, ... i8 15, i32 4)
// DXIL: @dx.op.rawBufferStore.f32(i32 140, ... i8 15, i32 4)
// DXIL-NOT: i8 7, i32 4)
// DXIL-NOT: alloca
struct Sphere { float3 center; float radius; };
struct Cloud { uint count; Sphere spheres[64]; };
ByteAddressBuffer clouds;
RWStructuredBuffer<Sphere> picked;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint cloud : SV_GroupID) {
  picked[id] = clouds.Load<Cloud>(cloud * sizeof(Cloud)).spheres[id & 63];
}
