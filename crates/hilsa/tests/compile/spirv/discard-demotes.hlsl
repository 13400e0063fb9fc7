// ARGS: -spirv -T ps_6_6 -fspv-target-env=vulkan1.3
// ARGS: -spirv -T ps_6_6 -fspv-extension=SPV_EXT_demote_to_helper_invocation
// SPIRV: OpDemoteToHelperInvocation
// SPIRV-NOT: OpKill
float4 main(float4 colour : COLOR) : SV_Target {
    clip(colour.w);
    return IsHelperLane() ? 0 : colour;
}
