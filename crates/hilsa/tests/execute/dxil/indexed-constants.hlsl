// Indices within a row of a constant buffer, which DXIL can only read with constants.
cbuffer Data : register(b0) { // in: 1 2 3 4  5 6 7 8  10.0 11.0 _ _  20.0 21.0 _ _  30.0 31.0
    uint4 packed[2];
    column_major float2x3 columns;
};
StructuredBuffer<uint> In : register(t0);     // in: 6 1 2
RWStructuredBuffer<float> Out : register(u0); // out: 7.0 11.0 31.0 30.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = packed[In[0] / 4][In[0] % 4];
    Out[1] = columns[In[1]].x;
    Out[2] = columns[In[1]][In[2]];
    Out[3] = columns[0][In[2]];
}
