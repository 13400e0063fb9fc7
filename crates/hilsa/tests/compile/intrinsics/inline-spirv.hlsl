// Inline SPIR-V with a storage class, with decorated fields behind a pointer, and with references.
// ARGS: -T lib_6_6
// TARGET: spirv
// SPIRV: OpVariable ... CallableData
// SPIRV: OpMemberDecorate %Pair 1 Offset 8
// SPIRV: OpAtomicFAddEXT

struct Pair {
    [[vk::ext_decorate(35, 0)]] float first;
    [[vk::ext_decorate(35, 8)]] float second;
};
using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 5349> >, Pair>;

[[vk::ext_capability(5347)]] [[vk::ext_instruction(120)]] Pointer to_pointer(uint64_t address);
[[vk::ext_instruction(61)]] Pair load(Pointer pointer, [[vk::ext_literal]] uint aligned, [[vk::ext_literal]] uint to);
[[vk::ext_instruction(4446)]] void call(uint index, [[vk::ext_reference]] float2 data);
[[vk::ext_capability(6033)]] [[vk::ext_extension("SPV_EXT_shader_atomic_float_add")]]
[[vk::ext_instruction(6035)]] float add([[vk::ext_reference]] float total, uint scope, uint semantics, float value);

uint64_t Address;
RWStructuredBuffer<float2> Totals;

[shader("raygeneration")]
void main() {
    [[vk::ext_storage_class(5328)]] float2 data;
    data = load(to_pointer(Address), 2, 8).second;
    call(0, data);
    add(Totals[0].y, 1, 0, data.x);
}
