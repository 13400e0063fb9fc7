// ARGS: -spirv -T ps_6_1 -fspv-extension=SPV_KHR_shader_draw_parameters
float4 main(
    uint view : SV_ViewID // error: `SPV_KHR_multiview`
) : SV_Target {
    return WaveActiveSum(view); // error: a wave operation is not available in vulkan1.0
}
