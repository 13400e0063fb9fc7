// ARGS: -T cs_6_0
Buffer<uint> All[];
Buffer<uint> Others[] : register(space1);
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Out[0] = (index
        ? All // error: but not copied
        : Others)[1][0]; // error: but not copied
}
