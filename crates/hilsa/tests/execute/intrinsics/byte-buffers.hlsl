// ARGS: -HV 202x
// Typed loads and stores of a byte-address buffer pack each number at its own alignment, and matrices by columns
// unless they are `row_major`.

struct Record {
    bool flag;
    float3 position;
    int2x3 table;
    uint tail[2];
};

ByteAddressBuffer In : register(t0); // in: 99  7  1.0 2.0 3.0  1 4 2 5 3 6  8 9
RWByteAddressBuffer Out : register(u0);
// out: 52  1  3.0 2.0 1.0  1 4 2 5 3 60  9 9   1 2 3   8 9 2.5   1 2 4 5

[numthreads(1, 1, 1)]
void main() {
    uint size;
    In.GetDimensions(size);
    Out.Store(0, size);

    Record record = In.Load<Record>(4);
    record.position = record.position.zyx;
    record.table._23 *= 10;
    record.tail[0] = record.tail[1];
    Out.Store(4, record);

    Out.Store3(52, record.table[0]);
    Out.Store2(64, In.Load2(44));
    Out.Store<float>(72, 2.5);

    row_major int2x2 corner = (int2x2)record.table;
    Out.Store(76, corner);
}
