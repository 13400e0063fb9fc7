// ARGS: -spirv -T cs_6_0 -fspv-target-env=vulkan1.1
// SPIRV: OpCapability GroupNonUniformClustered
// SPIRV: OpGroupNonUniformIAdd %uint %uint_3 ClusteredReduce ... %uint_4
// SPIRV: OpExtInst %float ... Modf
// SPIRV: BuiltIn NumWorkgroups
// SPIRV: OpString "sum %u"
[[vk::ext_capability(67)]] [[vk::ext_instruction(349)]]
uint clustered_sum(uint scope, [[vk::ext_literal]] uint operation, uint value, uint size);

[[vk::ext_instruction(35, "GLSL.std.450")]]
float split(float value, [[vk::ext_reference]] float whole);

[[vk::ext_builtin_input(24)]] static const uint3 GroupCount;
RWStructuredBuffer<float> Out;

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint sum = clustered_sum(3, 3, thread + GroupCount.x, 4);
    float whole;
    Out[thread] = split(sum / 3.0, whole) - whole;
    printf("sum %u", sum);
}
