// The intrinsics and types that only SPIR-V has.
// ARGS: -T ps_6_6
// TARGET: spirv
// SPIRV: OpReadClockKHR
// SPIRV: OpString "%d of %v2f"
// SPIRV: OpLoad %v2float ... Aligned 8
// SPIRV: OpStore ... Aligned 8
// SPIRV: SubpassData
// SPIRV: OpImageSampleImplicitLod

struct Base { float4 colour; };
struct Derived : Base { uint count; };

[[vk::input_attachment_index(0)]] SubpassInput Earlier;
vk::SampledTexture2D<float4> Combined;
uint64_t Address;

float4 main() : SV_Target {
    float2 at = vk::RawBufferLoad<float2>(Address, 8);
    vk::RawBufferStore(Address + 8, vk::ReadClock(vk::SubgroupScope), 8);
    vk::BufferPointer<Derived, 16> derived = vk::BufferPointer<Derived, 16>(Address);
    vk::static_pointer_cast<Base>(derived).Get().colour = Combined.Sample(at);
    vk::reinterpret_pointer_cast<uint2, 8>(derived).Get() = uint2(at);
    printf("%d of %v2f", derived.Get().count, at);
    return Earlier.SubpassLoad();
}
