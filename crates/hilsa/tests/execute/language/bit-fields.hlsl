// ARGS: -Wno-error=layout-differs-from-dxc
// A bit-field is cut to its width, extended by its sign, and stored without disturbing its neighbours.
enum Mode : uint { Off, Low, High };
struct Packed {
    uint small : 3;
    int slope : 5;
    Mode mode : 2;
    uint rest : 22;
};

StructuredBuffer<int> In : register(t0);          // in: 13 29
RWStructuredBuffer<int> Out : register(u0);       // out: 5 -3 2 1 5 -16 1
RWStructuredBuffer<Packed> Stored : register(u1); // in: 0xFFFFFFFF  out: 0xFFFFFF17

[numthreads(1, 1, 1)]
void main() {
    Packed p = {In[0], In[1], High, 1};
    Out[0] = p.small;
    Out[1] = p.slope;
    Out[2] = p.mode;
    Out[3] = p.small += 4;
    Out[4] = p.small = In[0];
    p.slope = 15;
    Out[5] = ++p.slope;
    Out[6] = p.rest;
    Stored[0].slope = 2;
}
