// Sums the pull of all bodies on each, a tile of group-shared memory at a time.
// DISPATCH: 32
cbuffer Job : register(b0) { uint tiles; float gravity, softening; };   // in: 32 0.01 0.1
RWStructuredBuffer<float3> pulls : register(u0);                        // out: ~0.2929 ~0.2929 ~0.2330 _*6141

groupshared float4 tile[64];

float4 body(uint index) { return float4(uint3(index, index >> 4, index >> 8) & 15, 1 + index % 3); }

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  float3 own = body(id).xyz, pull = 0;
  for (uint first = 0; first < 64 * tiles; first += 64) {
    tile[lane] = body(first + lane);
    GroupMemoryBarrierWithGroupSync();
    for (uint i = 0; i < 64; ++i) {
      float3 way = tile[i].xyz - own;
      float nearness = rsqrt(dot(way, way) + softening * softening);
      pull += way * gravity * tile[i].w * nearness * nearness * nearness;
    }
    GroupMemoryBarrierWithGroupSync();
  }
  pulls[id] = pull;
}
