// An unrolled loop keeps its early exits.
StructuredBuffer<uint> In : register(t0);    // in: 3 4 0 9 5 6
RWStructuredBuffer<uint> Out : register(u0); // out: 7 14 3 6

uint find(uint wanted) {
    [unroll] for (uint i = 0; i < 6; ++i) {
        if (In[i] == wanted) return i;
    }
    return 6;
}

[numthreads(1, 1, 1)]
void main() {
    uint untilZero = 0, large = 0;
    [unroll] for (uint i = 0; i < 6 && In[i] != 0; ++i) untilZero += In[i];
    [unroll] for (int j = 4; j >= 0; --j) {
        if (In[j] < 5) continue;
        large += In[j];
    }
    Out[0] = untilZero;
    Out[1] = large;
    Out[2] = find(9);
    Out[3] = find(8);
}
