// In SPIR-V, the argument of `unroll` changes nothing.
// TARGET: spirv
StructuredBuffer<uint> In : register(t0);    // in: 2 9
RWStructuredBuffer<uint> Out : register(u0); // out: 2 9 8

uint count(uint limit) {
    uint i = 0;
    [unroll(3)] for (; i < limit; ++i) {
        if (i == 1) continue;
        Out[2] = i;
    }
    return i;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = count(In[0]);
    Out[1] = count(In[1]);
}
