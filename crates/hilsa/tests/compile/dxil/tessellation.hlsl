// TARGET: dxil
// ARGS: -T hs_6_1 -E hull
// ARGS: -T ds_6_1 -E domain_
struct Point { float3 place : PLACE; bool sharp : SHARP; };
struct Patch { float edges[2] : SV_TessFactor; float2x2 frame : FRAME; };

Patch constants(InputPatch<Point, 4> before, const OutputPatch<Point, 2> after, uint id : SV_PrimitiveID) {
    Patch patch = { before[id].place.x, after[1].place.y, 1, 0, 0, id };
    return patch;
}

[shader("hull")] [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("constants")]
Point hull(InputPatch<Point, 4> points, uint id : SV_OutputControlPointID) { return points[2 * id]; }

[shader("domain")] [domain("isoline")]
float4 domain_(Patch patch, const OutputPatch<Point, 2> points, float2 at : SV_DomainLocation) : SV_Position {
    return float4(lerp(points[0].place, points[1].place, at.x), patch.frame[points[0].sharp].x);
}
