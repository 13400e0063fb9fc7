// ARGS: -spirv -T ps_6_0
Texture2D Depths;
SamplerState Linear;
StructuredBuffer<float4> Sparse;

float4 main(float2 uv : UV, nointerpolation int2 offset : OFFSET) : SV_Target {
    uint status;
    float4 sum = 0;
    sum += Depths.Sample(Linear, uv, offset);            // error: offset that is not constant
    sum += Sparse.Load(0, status);                       // error: no residency
    return sum + CheckAccessFullyMapped(status);
}
