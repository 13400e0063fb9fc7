cbuffer Odd : register(b0) { uint64_t wide : packoffset(c0.y); }; // in: _ 1 2 _
RWStructuredBuffer<uint64_t> Out : register(u1); // out: 1 2

[numthreads(1, 1, 1)]
void main() { Out[0] = wide; }
