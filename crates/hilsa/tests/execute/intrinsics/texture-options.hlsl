// Offsets, gradients, gathers and the subscript of a mip level.

Texture2D<float2> Image : register(t0); // size: 2 2  mips: 2  in: 1.0 10.0  2.0 20.0  3.0 30.0  4.0 40.0   9.0 90.0
SamplerState Nearest : register(s0);
RWStructuredBuffer<float4> Out : register(u0);
// out: 2.0 20.0 3.0 30.0   9.0 90.0 9.0 90.0   3.0 4.0 2.0 1.0   30.0 40.0 20.0 10.0   4.0 4.0 2.0 2.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = float4(Image.SampleLevel(Nearest, 0.25, 0, int2(1, 0)), Image.Load(0, int2(0, 1)));
    Out[1] = float4(Image.mips[1][uint2(0, 0)], Image.SampleGrad(Nearest, 0.25, float2(1, 0), float2(0, 1)));
    Out[2] = Image.Gather(Nearest, 0.5);
    Out[3] = Image.GatherGreen(Nearest, 0.5);
    Out[4] = Image.GatherRed(Nearest, 0.5, int2(1, 0));
}
