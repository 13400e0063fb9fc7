// Bit operations on 16- and 64-bit integers.
// ARGS: -enable-16bit-types

StructuredBuffer<uint> In : register(t0); // in: 0x0110 0
RWStructuredBuffer<uint4> Out : register(u0);
// out: 2 4 8 0x0880   4 4 40 0x08800000   0xFFFFFFFF 0xFFFFFFFF 8 40   -1 -1 0x3C00 0

[numthreads(1, 1, 1)]
void main() {
    uint16_t narrow = (uint16_t)In[0];
    uint64_t wide = (uint64_t)In[0] << 32 | In[0];
    Out[0] = uint4(countbits(narrow), firstbitlow(narrow), firstbithigh(narrow), reversebits(narrow));
    Out[1] = uint4(countbits(wide), firstbitlow(wide), firstbithigh(wide), (uint)reversebits(wide));
    Out[2] = uint4(
        firstbitlow((uint64_t)In[1]), firstbithigh((uint16_t)In[1]), firstbithigh(~(int16_t)narrow), firstbithigh(~(int64_t)wide));
    Out[3] = uint4(sign(-(int16_t)narrow), sign(-(int64_t)wide), asuint16((half)(In[1] + 1)), sign((uint64_t)In[1]));
}
