// The size of the thread group reaches the binary, and an unused buffer does not.
// ARGS: -T cs_6_0
// SPIRV: OpExecutionMode %main LocalSize 8 4 2
// SPIRV-NOT: Unused
// DXIL: !{i32 8, i32 4, i32 2}
// DXIL-NOT: Unused

RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> Unused : register(u1);

[numthreads(8, 4, 2)]
void main(uint index : SV_GroupIndex) {
    Out[index] = index;
}
