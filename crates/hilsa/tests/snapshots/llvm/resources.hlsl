// ARGS: -T cs_6_6 -emit-llvm
// Handle types, one global for each resource member, both kinds of binding, layouts, and the root signature.
struct Lamp { float3 color; Buffer<float> cookie; };
struct Plain { float2 steps[2]; bool lit; };
cbuffer Scene : register(b2, space1) { float gain; Lamp lamp; Plain plain; };
RWStructuredBuffer<Plain> results : register(u3);
RasterizerOrderedBuffer<int2> unused;
ByteAddressBuffer blobs[] : register(t0, space2);
Texture2D<float> image;
SamplerComparisonState shadow;
groupshared uint total;

[RootSignature("RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), CBV(b2, space = 1), StaticSampler(s0, maxLOD = 2.5),"
               "DescriptorTable(UAV(u3), SRV(t0, numDescriptors = 2), SRV(t0, space = 2, numDescriptors = unbounded))")]
[numthreads(8, 2, 1)] [WaveSize(32)]
void main(uint id : SV_DispatchThreadID) {
  InterlockedAdd(total, blobs[NonUniformResourceIndex(id)].Load(4));
  uint slot = results.IncrementCounter();
  results[slot].steps[1] = plain.steps[id] * lamp.cookie[id] * gain;
  results[slot].lit = image.SampleCmpLevelZero(shadow, lamp.color.xy, 0.1) > 0;
}
