// Vulkan counts and reverses the bits of 32-bit integers only.
// ARGS: -enable-16bit-types
StructuredBuffer<uint64_t> Wide : register(t0);  // in: b64 0x0000010000000300 0 0xFFFFFEFFFFFFFFFF 0x0000400000000000
StructuredBuffer<uint16_t> Narrow : register(t1); // in: b16 0x0130 0xFFF0
RWStructuredBuffer<uint> Out : register(u2);     // out: 3 40 8 -1 -1 40 46 0x00C00000 0x00800000  3 8 4 3 12 0x0C80

[numthreads(1, 1, 1)]
void main() {
    uint next = 0;
    Out[next++] = countbits(Wide[0]);
    Out[next++] = firstbithigh(Wide[0]);
    Out[next++] = firstbitlow(Wide[0]);
    Out[next++] = firstbithigh(Wide[1]);
    Out[next++] = firstbitlow(Wide[1]);
    Out[next++] = firstbithigh(int64_t(Wide[2]));
    Out[next++] = firstbitlow(Wide[3]);
    Out[next++] = uint(reversebits(Wide[0]) >> 32);
    Out[next++] = uint(reversebits(Wide[0]));

    Out[next++] = countbits(Narrow[0]);
    Out[next++] = firstbithigh(Narrow[0]);
    Out[next++] = firstbitlow(Narrow[0]);
    Out[next++] = firstbithigh(int16_t(Narrow[1]));
    Out[next++] = countbits(int16_t(Narrow[1]));
    Out[next++] = reversebits(Narrow[0]);
}
