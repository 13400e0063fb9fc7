// ARGS: -spirv -T vs_6_0
struct Record { float4 tint; };
[[vk::shader_record_ext]] ConstantBuffer<Record> Table;
groupshared float4 Scratch[4];

float4 main(uint vertex : SV_VertexID) : SV_Position {
    float4 tint = Table.tint;      // error: only a ray-tracing shader
    return tint + Scratch[vertex]; // error: `groupshared` memory
}
