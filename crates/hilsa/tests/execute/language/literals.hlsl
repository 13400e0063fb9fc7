// Before HLSL 202x a literal is 64 bits wide and takes its type from its context.
StructuredBuffer<uint> In : register(t0);    // in: 1 0
RWStructuredBuffer<uint> Out : register(u0); // out: 8 0xFFFFFFFE 1.0 0.5 0xFFFFFFFF 2 7 1.25

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0], no = In[1];
    Out[0] = (1 << 33) >> 30;
    Out[1] = (yes ? -4 : 4) / 2;
    float quotient = (yes ? 3 : 5) / 2;
    Out[2] = asuint(quotient);
    float fraction = no ? 1 : 0.5;
    Out[3] = asuint(fraction);
    Out[4] = no ? 0 : 0xFFFFFFFF;
    Out[5] = 1ul << 33;
    Out[6] = max(3, no ? 9 : 7);
    float2 pair = (yes ? 1.25 : 2.0).xx;
    Out[7] = asuint(pair.y);
}
