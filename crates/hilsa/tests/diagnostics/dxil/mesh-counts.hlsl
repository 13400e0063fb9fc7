// TARGET: dxil
// ARGS: -T ms_6_5
struct Vertex { float4 place : SV_Position; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex vertices_[3], out indices uint3 faces[1]) {
    if (id == 0) SetMeshOutputCounts(3, 1);
    vertices_[id].place = id; // error: `SetMeshOutputCounts` must be called on every path
    faces[0] = uint3(0, 1, 2);
}
