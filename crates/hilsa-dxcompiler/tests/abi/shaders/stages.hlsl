// The signatures and settings of each stage.
// ARGS: -T vs_6_0 -E vs_main
// ARGS: -T hs_6_0 -E hs_main
// ARGS: -T ds_6_0 -E ds_main
// ARGS: -T gs_6_0 -E gs_main
// ARGS: -T ps_6_1 -E ps_main
// ARGS: -T as_6_5 -E as_main
// ARGS: -T ms_6_5 -E ms_main

struct Vertex {
    float4 position : SV_Position;
    float2 uv[2] : TexCoord1;
    min16float shade : SHADE;
    nointerpolation int id : ID;
    float clip : SV_ClipDistance;
};

Vertex vs_main(float3 position : POSITION, float2x2 turn : TURN, float unread : UNREAD, uint id : SV_VertexID) {
    Vertex vertex = { position.xyx, 1, turn, 0.5, id, 0 };
    return vertex;
}

struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float2 extra : EXTRA;
};

Factors factors() { return (Factors)2; }

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Vertex hs_main(InputPatch<Vertex, 4> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

[domain("tri")]
float4 ds_main(Factors factors, const OutputPatch<Vertex, 3> patch, float3 at : SV_DomainLocation) : SV_Position {
    return patch[0].position * at.x + factors.extra.y;
}

struct Marker { float2 at : AT; };

[maxvertexcount(5)] [instance(2)]
void gs_main(triangle Vertex corners[3], uint id : SV_PrimitiveID, inout PointStream<Vertex> first, inout PointStream<Marker> second) {
    first.Append(corners[id]);
    Marker marker = { corners[0].uv[1] };
    second.Append(marker);
}

float2 ps_main(Vertex vertex, bool front : SV_IsFrontFace, float3 weights : SV_Barycentrics, out float depth : SV_Depth,
               out uint coverage : SV_Coverage, out int3 ids : SV_Target3) : SV_Target1 {
    depth = vertex.position.z;
    coverage = front;
    ids = vertex.id;
    return vertex.uv[1] * weights.y;
}

groupshared Marker Payload;

[numthreads(2, 3, 1)]
void as_main() {
    Payload.at = 1;
    DispatchMesh(1, 1, 1, Payload);
}

struct Primitive { bool cull : SV_CullPrimitive; uint layer : SV_RenderTargetArrayIndex; };

[numthreads(3, 1, 1)] [outputtopology("triangle")]
void ms_main(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 triangles[1], out primitives Primitive faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id] = (Vertex)id;
    triangles[0] = uint3(0, 1, 2);
    faces[0] = (Primitive)0;
}
