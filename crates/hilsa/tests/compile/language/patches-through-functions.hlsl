// A patch is read where it is indexed, also by a function that it is passed to. Each phase starts the statics afresh.
// ARGS: -T hs_6_0
// DXIL: storePatchConstant ... float 2.0
// DXIL-NOT: alloca
struct Point { float3 position : POSITION; };
struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

static float Scale = 2;

float3 at(InputPatch<Point, 3> patch, uint i) { return patch[i].position * Scale; }

Factors factors(InputPatch<Point, 3> patch, const OutputPatch<Point, 3> moved, uint id : SV_PrimitiveID) {
    Factors result = {at(patch, id % 3) - moved[id % 3].position, Scale};
    return result;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> patch, uint i : SV_OutputControlPointID) {
    Scale = 3;
    return (Point)at(patch, i);
}
