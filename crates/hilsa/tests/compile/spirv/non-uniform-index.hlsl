// TARGET: spirv
// Some drivers look for the decoration on the index.
// SPIRV: OpDecorate %$index NonUniform
// SPIRV-THEN: OpDecorate %$table NonUniform
// SPIRV-THEN: %$index = OpCopyObject %uint
// SPIRV-THEN: %$element = OpAccessChain ... %tables %$index
// SPIRV-THEN: %$table = OpLoad ... %$element

Buffer<float> tables[8];
RWStructuredBuffer<float> Out;

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) { Out[lane] = tables[NonUniformResourceIndex(lane)][0]; }
