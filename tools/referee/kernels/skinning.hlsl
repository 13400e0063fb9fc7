// Blends four joints of a skeleton that is loaded from a byte-address buffer as one struct.
// DISPATCH: 1024
struct Skeleton { float4 origin; float4 joints[64]; };

ByteAddressBuffer skeletons : register(t0);          // in: 0.5*1040
RWStructuredBuffer<float4> vertices : register(u0);  // out: _*4 1.5*4 _*262136

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Skeleton skeleton = skeletons.Load<Skeleton>(id % 4 * sizeof(Skeleton));
  float4 vertex = skeleton.origin;
  for (uint i = 0; i < 4; ++i)
    vertex += skeleton.joints[id >> 2 * i & 63] * 0.5;
  vertices[id] = vertex;
}
