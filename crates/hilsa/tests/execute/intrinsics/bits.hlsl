// Counting, reinterpreting and packing bits.

StructuredBuffer<uint> In : register(t0); // in: 0x00F00100 0 0xFFFFFF00 0x3C00 0x80FF0102
RWStructuredBuffer<uint4> Out : register(u0);
// out: 5 8 23 0x00800F00    0xFFFFFFFF 0xFFFFFFFF 7 31
// out: 1.0 0x3C00 0x00F00100 0x3C00    0xFFFFFE00 1 0x7800 2
// out: 2 1 -1 -128    2 1 255 128    0x80FF0102 0x00FF0102 0x80800102 16400
// out: 0 127 255 255    3 1 1 1

[numthreads(1, 1, 1)]
void main() {
    uint sparse = In[0], zero = In[1], high = In[2], one_half = In[3], bytes = In[4];
    Out[0] = uint4(countbits(sparse), firstbitlow(sparse), firstbithigh(sparse), reversebits(sparse));
    Out[1] = uint4(firstbitlow(zero), firstbithigh(zero), firstbithigh((int)high), firstbithigh(high));

    uint low_word, high_word;
    asuint(asdouble(sparse, one_half), low_word, high_word);
    Out[2] = uint4(asuint(f16tof32(one_half)), f32tof16(1.0 + zero), low_word, high_word);
    uint4 pairs = uint4(high, zero, one_half, 1);
    Out[3] = AddUint64(pairs, pairs);

    int4 signed_bytes = unpack_s8s32(bytes);
    Out[4] = signed_bytes;
    Out[5] = unpack_u8u32(bytes);
    Out[6] = uint4(
        (uint)pack_s8(signed_bytes),
        (uint)pack_clamp_u8(signed_bytes * int4(1, 1, -300, 1)),
        (uint)pack_clamp_s8(signed_bytes * int4(1, 1, 300, 2)),
        dot4add_i8packed(bytes, bytes, 10));

    Out[7] = D3DCOLORtoUBYTE4(float4(1, 0.5, zero, 1));
    Out[8] = msad4(bytes & 0xFF, uint2(0x01010105, zero), zero);
}
