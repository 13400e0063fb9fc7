// An execution mode takes literals, or the ids of constants.
// TARGET: spirv
// SPIRV: OpExecutionMode %main SignedZeroInfNanPreserve 32
// SPIRV: OpExecutionModeId %main LocalSizeId %uint_2 %uint_1 %uint_1

[[vk::ext_capability(4466)]]
[numthreads(2, 1, 1)]
void main() {
    vk::ext_execution_mode(4461, 32);
    vk::ext_execution_mode_id(38, 2u, 1u, 1u);
}
