// -Gfp stands in for `[branch]` on statements that have no attribute.
// ARGS: -Gfp
// SPIRV: OpSelectionMerge ... DontFlatten
// DXIL: "dx.controlflow.hints", i32 1
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    if (Out[0]) Out[1] = 2;
}
