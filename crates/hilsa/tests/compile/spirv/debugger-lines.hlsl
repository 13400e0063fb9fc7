// ARGS: -spirv -T ps_6_0 -fspv-debug=vulkan-with-source
// SPIRV: DebugFunctionDefinition ... %main
// SPIRV: DebugLine ... %uint_7 %uint_7
// SPIRV: DebugEntryPoint
float4 main(float x : X) : SV_Target {
    for (int i = 0; i < x; ++i)
        if (x > 9) x = sin(x);
        else break;
    return x;
}
