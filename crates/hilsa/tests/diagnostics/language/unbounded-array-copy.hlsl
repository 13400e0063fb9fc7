// ARGS: -T cs_6_0
Buffer<uint> All[];
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Buffer<uint> first[2];
    first = All; // error: but not copied
    Out[0] = first[1][0];
}
