// ARGS: -T cs_6_0
Buffer<uint> All[] : register(t4, space1);
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Buffer<uint> initialized[2] = All;
    Buffer<uint> assigned[3];
    assigned = All;
    // DXIL: createHandle(i32 57, i8 0, i32 0, i32 5, i1 false)
    // DXIL: createHandle(i32 57, i8 0, i32 0, i32 6, i1 false)
    // SPIRV: OpAccessChain ... %All %uint_2
    Out[0] = initialized[1][0] + assigned[2][0];
}
