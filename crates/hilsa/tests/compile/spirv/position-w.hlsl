// ARGS: -spirv -T ps_6_0 -fvk-use-dx-position-w
// SPIRV: OpFDiv %float %float_1
float4 main(float4 position : SV_Position) : SV_Target { return position; }
