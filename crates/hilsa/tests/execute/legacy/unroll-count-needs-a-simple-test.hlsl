// TARGET: dxil
// Only the first two of these loops end after two iterations.

cbuffer Limits : register(b0) { int count; }; // in: 5
StructuredBuffer<int> In : register(t0);      // in: 5
RWStructuredBuffer<int> Out : register(u0);   // out: 2 2 5 5 5

[numthreads(1, 1, 1)]
void main() {
    int a = 0, b = 0, c = 0, d = 0, e = 0;
    [unroll(2)] for (; a < count; ++a) Out[0] = a + 1;
    [unroll(2)] do Out[1] = ++b; while (b < In[0]);
    [unroll(2)] for (; c < In[0]; ++c) Out[2] = c + 1;
    [unroll(2)] for (; d < count && Out[0] > 0; ++d) Out[3] = d + 1;
    [unroll(2)] while (true) {
        Out[4] = ++e;
        if (e == count)
            break;
    }
}
