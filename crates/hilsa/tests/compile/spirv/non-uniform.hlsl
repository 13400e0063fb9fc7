// ARGS: -spirv -T ps_6_0
// SPIRV: OpExtension "SPV_EXT_descriptor_indexing"
// SPIRV: OpCapability RuntimeDescriptorArray
// SPIRV: OpCapability SampledImageArrayNonUniformIndexing
// SPIRV: OpCapability StorageBufferArrayNonUniformIndexing
// SPIRV: OpDecorate ... NonUniform
Texture2D Layers[];
StructuredBuffer<float4> Tints[4];
SamplerState Linear;

float4 main(float2 uv : UV, nointerpolation uint layer : LAYER) : SV_Target {
    return Layers[NonUniformResourceIndex(layer)].Sample(Linear, uv) * Tints[NonUniformResourceIndex(layer & 3)][0];
}
