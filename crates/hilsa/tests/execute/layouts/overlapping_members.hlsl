// Members may share bytes or lie in an array's padding. No SPIR-V struct can say so, so the block is read as rows.
cbuffer Shared : register(b0) { // in: 1.0 5 _ _  2.0 _*3  3.0 4.0 _ _ 6.0 7.0
    float values[2] : packoffset(c0);
    uint bits : packoffset(c0);
    bool flag : packoffset(c0.y);
    float2x2 turn : packoffset(c2);
};
RWStructuredBuffer<uint> Out : register(u1); // out: 1 0x3F800000 1 6  2 0x3F800000 1 7

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
    float2x2 copy = turn;
    Out[4 * i] = values[i];
    Out[4 * i + 1] = bits;
    Out[4 * i + 2] = flag;
    Out[4 * i + 3] = copy[i][1];
}
