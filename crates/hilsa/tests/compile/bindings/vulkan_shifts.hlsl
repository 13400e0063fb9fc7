// ARGS: -spirv -fvk-t-shift 100 0 -fvk-u-shift 200 all -fvk-auto-shift-bindings -fvk-bind-globals 7 3
// SPIRV: OpDecorate %shifted Binding 102
// SPIRV: OpDecorate %elsewhere Binding 2
// SPIRV: OpDecorate %implicit Binding 100
// SPIRV: OpDecorate %pinned Binding 5
// SPIRV: OpDecorate %result Binding 201
// SPIRV: OpDecorate %_Globals DescriptorSet 3
Buffer<float> shifted : register(t2);
Buffer<float> elsewhere : register(t2, space1);
Buffer<float> implicit;
[[vk::binding(5)]] Buffer<float> pinned : register(t9);
RWBuffer<float> result : register(u1, space4);
float gain;

[numthreads(1, 1, 1)]
void main() { result[0] = (shifted[0] + elsewhere[0] + implicit[0] + pinned[0]) * gain; }
