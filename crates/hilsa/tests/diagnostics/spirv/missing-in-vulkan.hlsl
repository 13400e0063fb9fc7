// ARGS: -spirv -T ps_6_0
Texture2D Depths;
SamplerState Linear;
SamplerComparisonState Shadow;
StructuredBuffer<float4> Sparse;

float4 main(float2 uv : UV, nointerpolation int2 offset : OFFSET) : SV_Target {
    uint status;
    float4 sum = Depths.GatherCmpGreen(Shadow, uv, 0.5); // error: red component only
    sum += Depths.Sample(Linear, uv, offset);            // error: offset that is not constant
    sum += Sparse.Load(0, status);                       // error: no residency
    sum += GetRenderTargetSampleCount();                 // error: samples of its render target
    return sum + CheckAccessFullyMapped(status);
}
