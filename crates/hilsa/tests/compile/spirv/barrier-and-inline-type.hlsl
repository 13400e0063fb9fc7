// ARGS: -spirv -T ps_6_6 -fspv-target-env=vulkan1.3
// SPIRV: OpTypePointer PhysicalStorageBuffer %uchar
// SPIRV: OpMemoryBarrier
using Byte = vk::SpirvType<21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >, vk::Literal<vk::integral_constant<uint, 0> > >;
[[vk::ext_capability(39)]] [[vk::ext_capability(4448)]] [[vk::ext_instruction(113)]] uint widen(Byte value);
uint64_t Address;

float main() : SV_Target {
    vk::RawBufferStore<Byte>(Address + 1, vk::RawBufferLoad<Byte>(Address, 1), 1);
    AllMemoryBarrier();
    return widen(vk::RawBufferLoad<Byte>(Address + 2, 1));
}
