// The header tests the condition and the body is its own continue target, so a plain loop needs no other block.
// ARGS: -spirv -T cs_6_0
// SPIRV: OpLoopMerge ... DontUnroll
// SPIRV-NOT: OpSelectionMerge
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main(uint count : SV_DispatchThreadID) {
    [loop] for (uint i = 0; i < count; ++i) Data[i] = i;
}
