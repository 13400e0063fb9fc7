// A function of each component takes a matrix of any element type.

StructuredBuffer<int4> In : register(t0); // in: -1 2 0 -4
RWStructuredBuffer<int4> Out : register(u0);
// out: 1 2 0 4   -1 1 0 -1   0 1 0 0   1 0 0 1   7 2 0 7   0 1 0 0   -1 2 0 -4

[numthreads(1, 1, 1)]
void main() {
    int2x2 whole = int2x2(In[0]);
    float2x2 real = whole;
    Out[0] = (int4)abs(whole);
    Out[1] = (int4)sign(real);
    Out[2] = (int4)saturate(real);
    Out[3] = int4(any(real), all(real), any(whole > 5), all(whole < 5));
    Out[4] = (int4)select(whole < 0, 7, whole);
    Out[5] = (int4)and(whole != 0, real > 0);
    Out[6] = (int4)asint(asuint(whole));
}
