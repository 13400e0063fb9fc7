// TARGET: dxil
// ARGS: -T cs_6_6
Texture2D<float> heights;
SamplerState point_;
RWStructuredBuffer<float> list;
RasterizerOrderedBuffer<float> ordered; // error: only a pixel shader allows
groupshared float scratch[9000];

[numthreads(3, 3, 1)]
void main(uint2 id : SV_GroupThreadID) { // error: `groupshared` memory takes 36000 bytes
    scratch[id.x] = heights.Load(int3(id, 0), id); // error: texel offset that is not a constant
    scratch[id.y] = heights.Sample(point_, id); // error: derivatives need a group made of quads
    list[list.IncrementCounter()] = scratch[1];
    ordered[list.DecrementCounter()] = 0; // error: both incremented and decremented
    for (;;) list[0] += 1; // error: this loop never ends
}
