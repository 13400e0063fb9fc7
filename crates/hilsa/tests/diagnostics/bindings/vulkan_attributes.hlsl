// ARGS: -spirv
struct Push { float value; };
[[vk::push_constant]] Push first;
[[vk::push_constant]] Push second; // error: only one block of push constants
[[vk::push_constant]] float4 loose; // error: only a struct
[[vk::binding(1)]] float number; // error: no resource
[[vk::counter_binding(2)]] Buffer<float> plain; // error: no writable structured buffer
[[vk::image_format("r32ui")]] RWTexture2D<float> image; // error: needs `uint` components
[[vk::input_attachment_index(0)]] Texture2D attachment; // error: no subpass input
[[vk::ext_builtin_input(26)]] static uint3 group; // error: must be `static const`

[numthreads(1, 1, 1)]
void main() {}
