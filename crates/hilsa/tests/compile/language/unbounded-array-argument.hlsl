// An array without a size is passed by naming it.
// ARGS: -T ps_6_0
// SPIRV: OpTypeRuntimeArray
// SPIRV: NonUniform
// DXIL: createHandle ... i1 true)
Texture2D Textures[];

float4 fetch(Texture2D all[], uint i) { return all[NonUniformResourceIndex(i)][uint2(0, 0)]; }

float4 main(nointerpolation uint i : I) : SV_Target { return fetch(Textures, i); }
