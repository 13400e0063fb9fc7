// Arguments meet in a common type, and literals take theirs from the other arguments or from the context.

StructuredBuffer<int> In : register(t0); // in: -1 2
RWStructuredBuffer<uint> Out : register(u0);
// out: 2 0xFFFFFFFF 2.5 ~1.4142 0xFFFFFFFF 1   0x3F800000 1.0 0x80000000 0.5 3

static const uint Count = max(2, 3);

[numthreads(1, 1, 1)]
void main() {
    int negative = In[0], two = In[1];
    Out[0] = max(negative, two);
    Out[1] = max(negative, (uint)two);
    Out[2] = asuint(max(two, 2.5));
    Out[3] = asuint(sqrt(two));
    Out[4] = abs((uint)negative);
    Out[5] = sign((uint)negative);

    Out[6] = asuint(1.0);
    Out[7] = asuint(asfloat(0x3F800000));
    Out[8] = reversebits(1u);
    Out[9] = asuint((float)select(two > 0, 0.5, 1));
    Out[10] = Count;
}
