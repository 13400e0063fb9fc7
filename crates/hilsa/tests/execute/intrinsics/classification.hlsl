// Each class of floating-point value.

StructuredBuffer<float4> In : register(t0);   // in: nan inf 0.0 -1.5
RWStructuredBuffer<uint4> Out : register(u0); // out: 1 0 0 0  0 1 0 0  0 0 1 1

[numthreads(1, 1, 1)]
void main() {
    Out[0] = isnan(In[0]);
    Out[1] = isinf(In[0]);
    Out[2] = isfinite(In[0]);
}
