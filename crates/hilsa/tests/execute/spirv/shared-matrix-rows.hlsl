// Under Direct3D's layout a value may follow in a matrix's last row, and one-row matrices lie a row apart.
cbuffer Packed : register(b0) { // in: 1.0 2.0 _ _  3.0 4.0 5.0 _  6.0 _ _ _  7.0 _ _ _  8.0 9.0 _ _  10 11 _ _  12 13 _ _  14 15 1 0
    row_major float2x2 Rows;
    float After;
    column_major float1x3 Strided;
    float Last;
    column_major int2x3 Columns;
    bool2 Flags;
};
StructuredBuffer<uint> Index : register(t1);  // in: 1 2
RWStructuredBuffer<float> Out : register(u2); // out: 4.0 5.0 8.0 21.0 9.0 15.0 39.0 1.0 11.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Rows[Index[0]].y;
    Out[1] = After;
    Out[2] = Strided[0][Index[1]];
    Out[3] = dot(Strided[0], 1);
    Out[4] = Last;
    Out[5] = Columns[Index[0]][Index[1]];
    Out[6] = dot(Columns[1], 1);
    Out[7] = Flags.x && !Flags[Index[0]];
    Out[8] = mul(Rows, float2(1, 2)).y;
}
