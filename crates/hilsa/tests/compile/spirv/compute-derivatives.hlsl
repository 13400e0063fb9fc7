// ARGS: -spirv -T cs_6_6 -fspv-extension=SPV_NV_compute_shader_derivatives
// SPIRV: OpExecutionMode %main DerivativeGroupQuads
RWTexture2D<float> Slopes;

[numthreads(4, 2, 1)]
void main(uint2 id : SV_DispatchThreadID) { Slopes[id] = ddx_fine(Slopes[id]); }
