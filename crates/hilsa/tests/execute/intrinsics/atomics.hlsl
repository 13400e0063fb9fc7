// Atomic operations on each kind of memory take their signedness from it.

RWStructuredBuffer<int> Signed : register(u0);  // in: 0 0 5  out: -4 -1 9
RWBuffer<uint> Typed : register(u1);            // in: 0xFF 0  out: 0xF0 0xFFFFFFFF
RWTexture2D<uint> Image : register(u2);         // in: 0  out: 15
RWByteAddressBuffer Bytes : register(u3);       // in: 0 0 0 3  out: 6 -4 0 8
RWStructuredBuffer<float> Old : register(u4);   // out: 4.0 5.0 3.0

groupshared uint arrived;

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0)
        arrived = 0;
    GroupMemoryBarrierWithGroupSync();

    int negative = -1 - (int)lane;
    InterlockedAdd(arrived, 1);
    InterlockedMin(Signed[0], negative);
    InterlockedCompareStore(Signed[1], 0, -1);
    InterlockedAnd(Typed[0], ~(1u << lane));
    InterlockedMax(Typed[1], negative);
    InterlockedXor(Image[uint2(0, 0)], 1u << lane);
    Bytes.InterlockedAdd(0, lane);
    Bytes.InterlockedMin(4, negative);
    Bytes.InterlockedMin(8, (uint)negative);
    AllMemoryBarrierWithGroupSync();

    if (lane == 0) {
        int exchanged;
        uint compared;
        InterlockedExchange(Signed[2], 9, exchanged);
        Bytes.InterlockedCompareExchange(12, 3, 8, compared);
        Old[0] = arrived;
        Old[1] = exchanged;
        Old[2] = compared;
    }
}
