// ARGS: -spirv -T ps_6_0 -fspv-flatten-resource-arrays
// SPIRV: OpDecorate %Layers_2_ Binding 2
// SPIRV: OpDecorate %Linear Binding 3
// SPIRV-NOT: OpTypeArray
Texture2D Layers[3];
SamplerState Linear;

float4 main(float2 uv : UV) : SV_Target {
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; ++i) sum += Layers[i].Sample(Linear, uv);
    return sum;
}
