// ARGS: -spirv -T cs_6_0 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
// SPIRV: OpMemoryModel Logical Vulkan
// SPIRV: OpLoad ... MakePointerVisible|NonPrivatePointer
// SPIRV: OpImageWrite ... MakeTexelAvailable|NonPrivateTexel
// SPIRV-NOT: Coherent
globallycoherent RWStructuredBuffer<uint> Flags;
globallycoherent RWTexture2D<uint> Picture;
groupshared uint Total;

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    InterlockedAdd(Total, Flags[thread]);
    AllMemoryBarrierWithGroupSync();
    InterlockedMax(Flags[8], Total);
    Picture[uint2(thread, 0)] = Total;
}
