cbuffer Placed : register(b0) { // in: _ 1 2 3  _*4  4 _ _ 5
    uint last : packoffset(c2.w);
    uint3 first : packoffset(c0.y);
    uint middle : packoffset(c2);
};
RWStructuredBuffer<uint> Out : register(u1); // out: 1 3 4 5

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first.x;
    Out[1] = first.z;
    Out[2] = middle;
    Out[3] = last;
}
