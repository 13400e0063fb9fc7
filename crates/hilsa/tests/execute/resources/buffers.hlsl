// Each kind of buffer is read or written once.
// DISPATCH: 2

cbuffer Settings : register(b0) { // in: 10 0.5
    uint Bias;
    float Scale;
};
StructuredBuffer<uint> Numbers : register(t0);    // in: 1 2 3 4
ByteAddressBuffer Bytes : register(t1, space1);   // in: 100 200 300 400
Buffer<float2> Pairs : register(t2);              // in: 1.0 2.0  3.0 4.0  5.0 6.0  7.0 8.0
RWStructuredBuffer<uint> Sums : register(u0);     // out: 111 212 313 414
RWBuffer<float> Products : register(u1);          // out: 1.0 6.0 15.0 28.0
RWByteAddressBuffer Doubled : register(u2);       // in: 1 2 3 4  out: 2 4 6 8

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Sums[id] = Numbers[id] + Bytes.Load(4 * id) + Bias;
    Products[id] = Pairs[id].x * Pairs[id].y * Scale;
    Doubled.Store(4 * id, 2 * Doubled.Load(4 * id));
}
