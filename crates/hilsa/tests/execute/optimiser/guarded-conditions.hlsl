// A test that reads memory only if the one before it holds is nested in that one, and no flag is left between them.
// DXIL-NOT: phi i1
// SPIRV-NOT: OpPhi %bool
StructuredBuffer<int> In : register(t0);    // in: 3 5 0 -1
RWStructuredBuffer<int> Out : register(u0); // out: 5 -1 -1 -1 2 1 0 0 0 11 12 0

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int next = -1;
    if (id < 3 && In[id] > 0 && In[id + 1] > 0) { next = In[id + 1]; }
    Out[id] = next;

    uint end = id;
    while (end < 4 && In[end] > 0) { ++end; }
    Out[4 + id] = end - id;

    Out[8 + id] = 0;
    if (id == 0 || In[id] < 0) { return; }
    Out[8 + id] = 10 + id;
}
