// What the cases of tessellation, geometry and mesh shaders have in common.
struct Vertex { float4 at : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }

#define HULL(shape, scheme, topology, function) \
    [domain(shape)] [partitioning(scheme)] [outputtopology(topology)] [outputcontrolpoints(3)] \
    [patchconstantfunc(function)]
#define TRIANGLES(function) HULL("tri", "integer", "triangle_cw", function)
#define PASS_THROUGH Vertex main(InputPatch<Vertex, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
#define MESH [outputtopology("triangle")] [numthreads(1, 1, 1)]
#define MESH_OUTPUTS out vertices Vertex corners[3], out indices uint3 triangles[1]
