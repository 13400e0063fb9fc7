// TARGET: spirv
// Some drivers look for the decoration on the index.
// SPIRV: OpCopyObject %uint
// SPIRV: NonUniform

Buffer<float> tables[8];
RWStructuredBuffer<float> Out;

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) { Out[lane] = tables[NonUniformResourceIndex(lane)][0]; }
