// ARGS: -spirv -T ps_6_0
// SPIRV: OpCapability Shader
// SPIRV: OpVectorTimesScalar
// SPIRV-NOT: OpExtension
// SPIRV-NOT: OpCapability I
// SPIRV-NOT: OpCompositeConstruct
Texture2D Albedo;
SamplerState Linear;
float Gain;

float4 main(float2 uv : UV) : SV_Target { return Albedo.Sample(Linear, uv) * Gain; }
