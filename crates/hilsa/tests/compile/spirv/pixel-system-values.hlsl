// ARGS: -spirv -T ps_6_1
// SPIRV: OpExecutionMode %main DepthReplacing
// SPIRV: OpExecutionMode %main DepthGreater
// SPIRV: OpDecorate %in_var_CORNER PerVertexKHR
// SPIRV: BuiltIn BaryCoordKHR
// SPIRV: BuiltIn SampleMask
// SPIRV: InterpolateAtOffset
float4 main(
    float3 weights : SV_Barycentrics, nointerpolation float4 corner : CORNER, float2 uv : UV, bool front : SV_IsFrontFace,
    inout uint coverage : SV_Coverage, out float depth : SV_DepthGreaterEqual
) : SV_Target {
    coverage &= front ? 3 : 1;
    depth = EvaluateAttributeSnapped(uv, int2(1, -2)).x;
    return GetAttributeAtVertex(corner, 2) * weights.z;
}
