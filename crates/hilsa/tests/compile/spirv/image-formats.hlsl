// ARGS: -spirv -T cs_6_0
// SPIRV: OpTypeImage %float 2D 2 0 0 2 Rgba32f
// SPIRV: OpTypeImage %float 2D 2 0 0 2 Rg16f
// SPIRV: OpTypeImage %float 2D 2 0 0 2 Rgba8
// SPIRV: OpTypeImage %float 3D 2 0 0 2 Unknown
// SPIRV: OpTypeImage %uint Buffer 2 0 0 2 R32ui
// SPIRV: OpCapability StorageImageWriteWithoutFormat
RWTexture2D<float4> Full;
RWTexture2D<half2> Narrow;
[[vk::image_format("rgba8")]] RWTexture2D<float3> Stated;
RWTexture3D<float3> Unstated;
RWBuffer<uint> Counts;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Stated[id.xy] = Unstated[id] = Full[id.xy].xyz + Narrow[id.xy].x;
    InterlockedAdd(Counts[id.x], 1);
}
