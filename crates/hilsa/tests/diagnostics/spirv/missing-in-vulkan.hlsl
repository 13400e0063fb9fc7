// ARGS: -spirv -T ps_6_0
Texture2D Depths;
SamplerState Linear;

float4 main(float2 uv : UV, nointerpolation int2 offset : OFFSET) : SV_Target {
    return Depths.Sample(Linear, uv, offset); // error: offset that is not constant
}
