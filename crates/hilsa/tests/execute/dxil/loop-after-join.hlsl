// A loop that starts where two paths meet has one way in, without which dxil-spirv loses an iteration.
StructuredBuffer<uint> In : register(t0);    // in: 0
RWStructuredBuffer<uint> Out : register(u0); // out: 1 1 1 2

[numthreads(1, 1, 1)]
void main() {
    uint next = 0;
    if (In[0] == 0) {
        uint count = 0;
        while (count++ < 3) Out[next++] = 1;
    }
    for (uint i = 0; i < 1; ++i) Out[next++] = 2;
}
