// ARGS: -HV 202x
// Squares and constant powers take a negative base, and a mantissa keeps its sign, on both targets.

StructuredBuffer<float> In : register(t0);     // in: -3.0
RWStructuredBuffer<float> Out : register(u0); // out: 9.0 -0.75 2.0 -8.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = pow(In[0], 2);
    Out[1] = frexp(In[0], Out[2]);
    Out[3] = pow(-2.0, 3.0);
}
