// A function that is handed a mesh shader's outputs writes only the elements that it names.
// ARGS: -T ms_6_6
// DXIL: storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float 1.0
// DXIL-NOT: alloca
// SPIRV-NOT: OpVariable ... Function
struct Vertex { float4 position : SV_Position; };

void place(out Vertex vertices[64], uint i) { vertices[i].position = float4(i, 0, 0, 1); }

[numthreads(64, 1, 1)]
[outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex vertices[64], out indices uint3 triangles[64]) {
    SetMeshOutputCounts(64, 64);
    place(vertices, id);
    triangles[id] = id;
}
