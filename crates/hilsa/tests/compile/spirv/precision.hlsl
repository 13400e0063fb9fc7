// ARGS: -spirv -T ps_6_0
// SPIRV: OpDecorate %in_var_TINT RelaxedPrecision
// SPIRV: NoContraction
float4 main(min16float4 tint : TINT, float4 a : A, float4 b : B) : SV_Target {
    precise float4 exact = a * b + a;
    return exact * (tint * tint);
}
