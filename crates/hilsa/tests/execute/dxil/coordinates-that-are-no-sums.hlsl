// dxil-spirv mistakes most of these coordinates for sums, unless they are kept from it.
StructuredBuffer<uint> In : register(t0);    // in: 10 11 12 13 14 15 16 17
ByteAddressBuffer Bytes : register(t1);      // in: 20 21 22 23 24 25 26 27
StructuredBuffer<int> Index : register(t2);  // in: 3 -3
RWStructuredBuffer<uint> Out : register(u0); // out: 11 17 12 13 12 21 24 7
RWStructuredBuffer<uint> Sums : register(u1); // in: 0 0 0 0 0 0  out: 0 5 6 0 0 0

[numthreads(1, 1, 1)]
void main() {
    uint i = Index[0];
    Out[0] = In[i ^ 2];
    Out[1] = In[i | 6];
    Out[2] = In[5 - i];
    Out[3] = In[-Index[1]];
    Out[4] = In[~Index[1]];
    Out[5] = Bytes.Load((i * 4) ^ 8);
    Out[6] = Bytes.Load(28 - i * 4);
    Out[i | 6] = 7;
    InterlockedAdd(Sums[i ^ 2], 5);
    InterlockedCompareStore(Sums[5 - i], 0, 6);
}
