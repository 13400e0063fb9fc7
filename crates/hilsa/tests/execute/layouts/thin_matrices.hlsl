// A matrix of one row or column is a vector in the IR, but its elements may lie a whole row apart.
cbuffer Thin : register(b0) { // in: 1.0 _*3 2.0 _*3 3.0  4.0 5.0 6.0  7.0 _*3 8.0 _*3
    column_major float1x3 spread;
    row_major float1x3 close;
    row_major float2x1 tall;
};
RWStructuredBuffer<float> Out : register(u1); // out: 1.0 4.0 7.0  2.0 5.0 8.0  3.0 6.0 7.0

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
    Out[3 * i] = spread[0][i];
    Out[3 * i + 1] = close[0][i];
    Out[3 * i + 2] = tall[i % 2][0];
}
