// Rewritten integer arithmetic wraps like the original.
StructuredBuffer<uint> In : register(t0);    // in: 0xFFFFFFFF 40 0
RWStructuredBuffer<uint> Out : register(u0); // out: 4 0x3FFFFFFF 7 0 0xFFFFFFFE 5 32 0xFFFFFFFF

[numthreads(1, 1, 1)]
void main() {
    uint most = In[0];
    Out[0] = most + 7 - 2;
    Out[1] = most / 2 / 2;
    Out[2] = most % 8;
    Out[3] = most << 20 << 20;
    Out[4] = 3 - (4 - most);
    Out[5] = 31 - (In[1] == 0 ? 0xFFFFFFFF : 31 - firstbithigh(In[1]));
    Out[6] = 31 - (In[2] == 0 ? 0xFFFFFFFF : 31 - firstbithigh(In[2]));
    Out[7] = max(most, 0u);
}
