// A buffer without sparse memory is fully mapped.
// TARGET: spirv
StructuredBuffer<uint2> Pairs : register(t0); // in: 1 2 3 4
ByteAddressBuffer Bytes : register(t1);       // in: 5 6
RWStructuredBuffer<uint> Out : register(u2);  // out: 4 1 6 1

[numthreads(1, 1, 1)]
void main() {
    uint status;
    Out[0] = Pairs.Load(1, status).y;
    Out[1] = CheckAccessFullyMapped(status);
    Out[2] = Bytes.Load(4, status);
    Out[3] = CheckAccessFullyMapped(status);
}
