// ARGS: -T ps_6_6 -spirv -fspv-target-env=vulkan1.1
// A lane that asks whether it is a helper must outlive its `discard`.
// SPIRV: OpDemoteToHelperInvocation
// SPIRV-NOT: OpKill
// SPIRV: %in_var_COLOR = OpVariable
// SPIRV-NOT: in_var_SPARE

float4 main(float4 colour : COLOR, float spare : SPARE) : SV_Target {
    if (colour.a < 0.5)
        discard;
    return ddx(IsHelperLane() ? 0 : colour);
}
