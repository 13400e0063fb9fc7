// ARGS: -spirv -T vs_6_0
// SPIRV: OpDecorate %in_var_WIDE Location 0
// SPIRV: OpDecorate %in_var_M Location 2
// SPIRV: OpDecorate %in_var_LAST Location 5
float4 main(double3 wide : WIDE, uint id : SV_VertexID, float3x2 m : M, float last : LAST) : SV_Position {
    return float(wide.x) + id + m[0][0] + last;
}
