// TARGET: dxil
// ARGS: -T ms_6_5 -E mesh
// ARGS: -T as_6_5 -E task
// ARGS: -T lib_6_5
struct Payload { float3 places[4]; bool flipped; float2x2 turn; };
struct Vertex { float4 place : SV_Position; };
struct Face { bool culled : SV_CullPrimitive; uint4 tags : TAGS; };
groupshared Payload outgoing;

[shader("amplification")] [numthreads(4, 1, 1)]
void task(uint id : SV_GroupIndex) {
    outgoing.places[id] = id;
    outgoing.flipped = id > 1;
    outgoing.turn = 1;
    DispatchMesh(1, 1, 1, outgoing);
}

[shader("mesh")] [numthreads(4, 1, 1)] [outputtopology("line")]
void mesh(uint id : SV_GroupIndex, in payload Payload incoming,
          out vertices Vertex vertices_[4], out indices uint2 lines[4], out primitives Face faces[4]) {
    SetMeshOutputCounts(4, 4);
    vertices_[id].place = float4(incoming.places[id], incoming.turn[1][id & 1]);
    lines[id] = uint2(id, (id + 1) % 4);
    faces[id].culled = incoming.flipped;
    faces[id].tags[id] = 7;
}
