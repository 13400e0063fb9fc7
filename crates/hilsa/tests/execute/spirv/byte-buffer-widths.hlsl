// Neighbouring threads write the halves of one word, and neither may undo the other.
// ARGS: -enable-16bit-types
ByteAddressBuffer In : register(t0);       // in: b16 1 2 3 4 5 6 7 8  b64 0x100000002 0x300000004 0x500000006
RWByteAddressBuffer Halves : register(u1); // in: b16 9*10  out: b16 9 2 3 4 5 6 7 8 9 9
RWByteAddressBuffer Wide : register(u2);   // out: b64 0x200000004 0x600000008 0xA0000000C
RWByteAddressBuffer Paired : register(u3); // in: b16 9*8  out: b16 1 2 3 9 5 6 7 9

[numthreads(7, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    Halves.Store<uint16_t>(2 * thread + 2, In.Load<uint16_t2>(2 * thread).y);
    if (thread < 2) Paired.Store<uint16_t3>(8 * thread, In.Load<uint16_t3>(8 * thread));
    if (thread == 0) Wide.Store<uint64_t3>(0, In.Load<uint64_t3>(16) * 2);
}
