// ARGS: -T ps_6_0
// Any profile counts. Of several, DXIL takes the last and SPIR-V the first.
// DXIL: i8 0, i32 0, i32 7, i1 false)
// DXIL: i8 0, i32 1, i32 4, i1 false)
// SPIRV: OpDecorate %lone Binding 7
// SPIRV: OpDecorate %several Binding 3

Texture2D lone : register(vs_5_0, t7);
Texture2D several : register(ps, t3) : register(cs_6_0, t4);

float4 main(uint2 at : AT) : SV_Target { return lone[at] + several[at]; }
