// The helpers limit and round factors as the hull shader's partitioning asks.
// DRAW: 3

RWStructuredBuffer<float> Out : register(u0);
// out: 1.0 3.0 64.0  12.0 ~11.25   1.0 3.0 8.0 10.0  3.0 5.0 3.0 5.0   5.0 1.0

struct Point { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Point vs_main(uint vertex : SV_VertexID) {
    Point corner = { float4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1) };
    return corner;
}

Factors constants(InputPatch<Point, 3> patch) {
    float one = patch[0].position.w;
    float3 three;
    float rounded, unrounded;
    ProcessTriTessFactorsAvg(float3(0, 3, 131) * one, 0.25, three, rounded, unrounded);
    Out[0] = three.x; Out[1] = three.y; Out[2] = three.z; Out[3] = rounded; Out[4] = unrounded;

    float4 four;
    float2 rounded_axes, axes;
    Process2DQuadTessFactorsMax(float4(1, 3, 8, 10) * one, float2(1, 0.5), four, rounded_axes, axes);
    for (int i = 0; i < 4; ++i)
        Out[5 + i] = four[i];
    Out[9] = rounded_axes.x; Out[10] = rounded_axes.y; Out[11] = axes.x; Out[12] = axes.y;

    ProcessIsolineTessFactors(5 * one, 0.5, Out[13], Out[14]);
    Factors factors = { 1, 1, 1, 1 };
    return factors;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point hs_main(InputPatch<Point, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[domain("tri")]
Point ds_main(Factors factors, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> patch) {
    Point blend = { patch[0].position * at.x + patch[1].position * at.y + patch[2].position * at.z };
    return blend;
}

float4 ps_main() : SV_Target { return 1; } // size: 1 1  out: 1.0*4
