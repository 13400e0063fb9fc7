// Both halves of a word are packed or unpacked by one instruction.
StructuredBuffer<float> Numbers : register(t0); // in: 1.0 -2.0
StructuredBuffer<uint> Words : register(t1);    // in: 0x44003800
RWStructuredBuffer<uint> Packed : register(u2); // out: 0xC0003C00 0x3C00C000
RWStructuredBuffer<float> Out : register(u3);   // out: 0.5 4.0

[numthreads(1, 1, 1)]
void main() {
    Packed[0] = f32tof16(Numbers[0]) | f32tof16(Numbers[1]) << 16;
    Packed[1] = f32tof16(Numbers[0]) << 16 | f32tof16(Numbers[1]);
    Out[0] = f16tof32(Words[0]);
    Out[1] = f16tof32(Words[0] >> 16);
}
