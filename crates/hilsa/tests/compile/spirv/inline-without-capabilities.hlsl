// Inline instructions bring the capabilities that their opcodes need, and constants move out of the function.
// ARGS: -spirv -T ps_6_0 -fspv-target-env=vulkan1.1
// SPIRV: OpCapability GroupNonUniformShuffleRelative
// SPIRV: OpCapability InterpolationFunction
// SPIRV: InterpolateAtOffset %in_var_UV
// SPIRV: OpGroupNonUniformShuffleUp %v2float %uint_3 ... %uint_42
[[vk::ext_instruction(78, "GLSL.std.450")]]
float2 at_offset([[vk::ext_reference]] float2 input, float2 offset);

[[vk::ext_instruction(347)]]
float2 shuffle_up(uint scope, float2 value, uint distance);

[[vk::ext_instruction(43)]]
uint constant([[vk::ext_literal]] uint bits);

float2 main(float2 uv : UV) : SV_Target { return shuffle_up(3, at_offset(uv, 0.25), constant(42)); }
