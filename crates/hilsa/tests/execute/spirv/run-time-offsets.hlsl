// A gather with four offsets that are only known at run time takes one texel from each.
Texture2D<float> Grid : register(t0);          // size: 4 4  in: 0.0 1.0 2.0 3.0  4.0 5.0 6.0 7.0  8.0 9.0 10.0 11.0  12.0 13.0 14.0 15.0
StructuredBuffer<int2> Offsets : register(t1); // in: 0 0  1 0  0 1  2 2
SamplerState Nearest : register(s2);           // filter: point
RWStructuredBuffer<float4> Out : register(u3); // out: 4.0 6.0 5.0 10.0  5.0 6.0 2.0 1.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Grid.GatherRed(Nearest, 0.25, Offsets[0], Offsets[1], Offsets[2], Offsets[3]);
    Out[1] = Grid.GatherRed(Nearest, 0.25, Offsets[1]);
}
