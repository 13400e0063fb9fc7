// ARGS: -T vs_6_0 -spirv --reflect -
struct Push { float2 offset[2]; };
[[vk::push_constant]] Push push;
[[vk::constant_id(3)]] const float scale = 0.5;
Texture2D<float2> unused[2] : register(t1, space2);

[RootSignature("RootConstants(num32BitConstants = 4, b0), DescriptorTable(SRV(t0), UAV(u0, numDescriptors = unbounded))")]
float4 main(float2 position : POSITION) : SV_Position { return float4(position * scale + push.offset[1], 0, 1); }
