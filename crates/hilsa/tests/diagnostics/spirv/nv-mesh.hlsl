// ARGS: -spirv -T ms_6_6
struct Vertex { float4 position : SV_Position; };
struct Primitive {
    uint rate : SV_ShadingRate; // error: `SPV_NV_mesh_shader` has no `SV_ShadingRate`
    bool hidden : SV_CullPrimitive; // error: `SPV_NV_mesh_shader` has no `SV_CullPrimitive`
};

[outputtopology("triangle")]
[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[4], out primitives Primitive faces[1], out indices uint3 list[1]) {
    SetMeshOutputCounts(4, 1);
    corners[id].position = ddx(float(id)); // error: `SPV_NV_mesh_shader` has no derivatives
    faces[0] = (Primitive)0;
    list[0] = uint3(0, 1, 2);
}
