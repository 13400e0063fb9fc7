// TARGET: spirv
// Neither the pragma nor the variable that a value comes from changes how a matrix lies in a byte-address buffer.

#pragma pack_matrix(row_major)
struct Pose { int2x2 turn; };

ByteAddressBuffer In : register(t0);    // in: 1 2 3 4
RWByteAddressBuffer Out : register(u0); // out: 3  5 7 6 8

[numthreads(1, 1, 1)]
void main() {
    Out.Store(0, In.Load<Pose>(0).turn._12);
    row_major int2x2 rows = int2x2(5, 6, 7, 8);
    Out.Store(4, rows);
}
