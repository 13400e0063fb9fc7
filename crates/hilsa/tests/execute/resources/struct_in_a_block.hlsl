// ARGS: -Wno-error=layout-differs-from-dxc
// The numbers of an instance stay in the buffer, and its resource takes no room there.
// StructuredBuffer<int> register(t2) in: 10 20
struct Scaled { int factor; StructuredBuffer<int> values; int offset; };

cbuffer Block : register(b0) { // in: 1 _*3 3 4 5
    int index;
    Scaled scaled : register(t2);
    int after;
};
RWStructuredBuffer<int> Out : register(u1); // out: 64 5

[numthreads(1, 1, 1)]
void main() {
    Scaled copy = scaled;
    Out[0] = copy.values[index] * copy.factor + scaled.offset;
    Out[1] = after;
}
