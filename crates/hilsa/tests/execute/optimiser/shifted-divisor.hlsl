// Dividing by `1 << n` becomes a shift only where that gives the same, also if the count wraps.
StructuredBuffer<uint> In : register(t0);    // in: 0xF000000B 2 31 35
RWStructuredBuffer<uint> Out : register(u0); // out: 0x3C000002 3 1 0x7000000B 0x1E000001 3 0xFC000003 0x14000000 0x3C000002 1

[numthreads(1, 1, 1)]
void main() {
    uint x = In[0];
    for (uint i = 0; i < 3; ++i) {
        Out[2 * i] = x / (1 << int(In[i + 1]));
        Out[2 * i + 1] = x % (1u << In[i + 1]);
    }
    Out[6] = int(x) / (1 << int(In[1]));
    Out[7] = x / (3u << In[1]);
    uint2 both = x / (1u << uint2(In[1], In[2]));
    Out[8] = both.x;
    Out[9] = both.y;
}
