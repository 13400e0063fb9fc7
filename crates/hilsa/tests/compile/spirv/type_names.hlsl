// ARGS: -spirv -T ps_6_0
// SPIRV: OpName ... "type.PushConstant.Settings"
// SPIRV: OpName ... "type.ConstantBuffer.Settings"
// SPIRV: OpName ... "type.StructuredBuffer.v4float"
// SPIRV: OpName ... "type.StructuredBuffer.mat2v3float"
// SPIRV: OpName ... "type.AppendStructuredBuffer.uint"
// SPIRV: OpName ... "type.ConsumeStructuredBuffer.uint"
// SPIRV: OpName ... "type.StructuredBuffer.Pair"
// SPIRV: OpName ... "Pair"
// SPIRV: OpName ... "type.2d.image.array"
// SPIRV: OpName ... "type.sampled.image"
// SPIRV: OpName ... "type.sampler"
struct Settings { float4 tint; };
namespace Math { template <typename T> struct Pair { T first, second; }; }

[[vk::push_constant]] Settings Pushed;
ConstantBuffer<Settings> Bound;
StructuredBuffer<float4> Colours;
StructuredBuffer<float2x3> Frames;
StructuredBuffer<Math::Pair<float> > Pairs;
AppendStructuredBuffer<uint> Appended;
ConsumeStructuredBuffer<uint> Consumed;
Texture2DArray Layers;
SamplerState Wrap;

float4 main() : SV_Target {
    Appended.Append(Consumed.Consume());
    return Pushed.tint + Bound.tint + Colours[0] + Frames[0][1].x + Pairs[0].first + Layers.Sample(Wrap, 0);
}
