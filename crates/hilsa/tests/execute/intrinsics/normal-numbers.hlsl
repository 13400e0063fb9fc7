// `isnormal`, which dxil-spirv cannot translate.
// TARGET: spirv

StructuredBuffer<float4> In : register(t0);   // in: nan 1 0.0 -1.5
RWStructuredBuffer<uint4> Out : register(u0); // out: 0 0 0 1

[numthreads(1, 1, 1)]
void main() { Out[0] = isnormal(In[0]); }
