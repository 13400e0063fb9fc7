// Without SPIR-V 1.4 only NVIDIA's extension is there.
// ARGS: -spirv -T ms_6_5 -fspv-target-env=vulkan1.3
// ARGS: -spirv -T ms_6_5
// SPIRV: OpExecutionMode %main OutputPrimitives
// SPIRV: OpDecorate %out_var_MATERIAL PerPrimitive
struct Meshlet { float4 centre; uint material; };
struct Vertex { float4 position : SV_Position; float2 clip : SV_ClipDistance; };
struct Face { uint material : MATERIAL; uint layer : SV_RenderTargetArrayIndex; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void main(
    uint thread : SV_GroupIndex, in payload Meshlet meshlet, out vertices Vertex vertices[3],
    out indices uint3 triangles[2], out primitives Face faces[2]
) {
    SetMeshOutputCounts(3, 2);
    vertices[thread].position = meshlet.centre + thread;
    vertices[thread].clip = meshlet.centre.xy;
    if (thread < 2) {
        triangles[thread] = uint3(0, 1, 2);
        faces[thread].material = meshlet.material;
        faces[thread].layer = thread;
    }
}
