// TARGET: dxil
typedef row_major float2x2 ByRows;
StructuredBuffer<ByRows> matrices; // error: DXC's DXIL has them transposed

cbuffer Block {
    int before;
    StructuredBuffer<int> between; // error: DXC gives it some
    int after;
    StructuredBuffer<int> behind;
};

[numthreads(1, 1, 1)]
void main() {}
