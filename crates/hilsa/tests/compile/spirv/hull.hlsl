// Both phases are one function, and three factors lie in Vulkan's array of four.
// ARGS: -spirv -T hs_6_0
// ARGS: -spirv -T hs_6_0 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
// SPIRV: %$point = OpAccessChain ... %out_var_POSITION
// SPIRV-THEN: OpStore %$point
// SPIRV-THEN: OpControlBarrier
// SPIRV-THEN: OpAccessChain ... %gl_TessLevelOuter
// SPIRV: OpDecorate %gl_TessLevelOuter Patch
// SPIRV: OpDecorate %out_var_CENTRE Patch
// SPIRV: OpTypeArray %float %uint_4
// SPIRV-NOT: OpFunctionCall
struct Point { float3 position : POSITION; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

Patch measure(OutputPatch<Point, 3> points) {
    Patch patch = {1, 2, 3, 4, points[0].position + points[1].position + points[2].position};
    return patch;
}

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("measure")]
Point main(InputPatch<Point, 3> points, uint own : SV_OutputControlPointID) { return points[own]; }
