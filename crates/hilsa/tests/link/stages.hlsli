struct Particle { float3 velocity; row_major float2x3 frame; bool is_alive; int2 cells[2]; };
cbuffer View : register(b1, space1) { float4x4 Projection; float3 Eye; uint Count; Particle First; }
RWStructuredBuffer<Particle> Particles;
Texture2D<unorm float2> Layers[4] : register(t2);
SamplerComparisonState Shadow;

struct Vertex { float4 at : SV_Position; float2 uv[2] : UV; nointerpolation uint id : ID; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 bend : BEND; };
struct Task { float3 shift; uint count; };

[shader("vertex")]
Vertex vs_main(float3 at : POSITION, uint id : SV_VertexID) {
    Vertex vertex = { mul(Projection, float4(at, 1)), at.xy, at.yz, id };
    return vertex;
}

Factors factors(InputPatch<Vertex, 3> patch) { return (Factors)patch[1].at.w; }

[shader("hull")] [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [maxtessfactor(9)] [patchconstantfunc("factors")]
Vertex hs_main(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

[shader("domain")] [domain("tri")]
float4 ds_main(Factors factors, OutputPatch<Vertex, 3> patch, float3 at : SV_DomainLocation) : SV_Position {
    return patch[2].at * at.z + factors.bend.y;
}

[shader("geometry")] [maxvertexcount(4)] [instance(2)]
void gs_main(lineadj Vertex corners[4], uint id : SV_PrimitiveID, inout TriangleStream<Vertex> stream) {
    stream.Append(corners[id]);
}

[shader("pixel")] [earlydepthstencil]
float4 ps_main(Vertex vertex, out uint coverage : SV_Coverage) : SV_Target1 {
    coverage = vertex.id;
    return Layers[NonUniformResourceIndex(vertex.id)].SampleCmp(Shadow, vertex.uv[1], Eye.z);
}

[shader("compute")] [numthreads(8, 4, 2)] [WaveSize(32)]
void cs_main(uint id : SV_DispatchThreadID) { Particles[Particles.IncrementCounter()] = First; }

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void ms_main(uint id : SV_GroupIndex, in payload Task task, out vertices Vertex corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[id] = (Vertex)task.shift.y;
    faces[0] = uint3(0, 1, task.count);
}

[shader("amplification")] [numthreads(1, 1, 1)]
void as_main() {
    Task task = { Eye, Count };
    DispatchMesh(Count, 1, 1, task);
}
