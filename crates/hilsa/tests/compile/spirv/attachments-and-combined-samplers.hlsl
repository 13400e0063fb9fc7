// ARGS: -spirv -T ps_6_0
// SPIRV: OpDecorate %Previous InputAttachmentIndex 2
// SPIRV: %Albedo = OpVariable
// SPIRV-NOT: OpTypeSampler
// SPIRV-NOT: OpSampledImage
[[vk::input_attachment_index(2)]] [[vk::binding(0)]] SubpassInput Previous;
[[vk::combinedImageSampler]] [[vk::binding(1)]] Texture2D Albedo;
[[vk::combinedImageSampler]] [[vk::binding(1)]] SamplerState AlbedoSampler;

float4 main(float2 uv : UV) : SV_Target {
    return Previous.SubpassLoad() + Albedo.Sample(AlbedoSampler, uv) + Albedo.Load(int3(1, 2, 0));
}
