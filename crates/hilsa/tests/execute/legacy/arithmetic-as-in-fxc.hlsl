// TARGET: dxil
// ARGS: -HV 2016
// Small whole powers are products, a mantissa has no sign, and an atomic converts a float to its own type.

StructuredBuffer<float> In : register(t0);    // in: -2.0 3000000000.0
RWStructuredBuffer<float> Out : register(u0); // out: -8.0 0.25 1.0 0.5 2.0
RWStructuredBuffer<int> Sum : register(u1);   // in: 0  out: 3000000000

[numthreads(1, 1, 1)]
void main() {
    Out[0] = pow(In[0], 3);
    Out[1] = pow(In[0], -2);
    Out[2] = pow(In[0], 0);
    Out[3] = frexp(In[0], Out[4]);
    InterlockedAdd(Sum[0], In[1]);
}
