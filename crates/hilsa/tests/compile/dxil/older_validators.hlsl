// TARGET: dxil
// ARGS: -T ps_6_0 -E pixels -validator-version 1.6
// ARGS: -T ps_6_7 -E pixels -validator-version 1.7
// ARGS: -T ms_6_5 -E mesh -validator-version 1.6
// ARGS: -T lib_6_6 -validator-version 1.6
// ARGS: -T lib_6_7 -validator-version 1.7
// DXIL-NOT: !{i32 1, i32 8}

// DXC's validator applies the rules of the version that a container names.
Texture2D Image;
SamplerState Wrap;
RWByteAddressBuffer Bytes;
RaytracingPipelineConfig1 Config = { 1, RAYTRACING_PIPELINE_FLAG_NONE };

[shader("pixel")]
float4 pixels(float2 uv : UV0, float level : UV1, float4 clips[2] : SV_ClipDistance) : SV_Target {
    return Image.Sample(Wrap, uv, 0, level) + clips[1];
}

struct Vertex { float4 position : SV_Position; };

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void mesh(out vertices Vertex points[1], out indices uint2 lines[1]) {
    SetMeshOutputCounts(1, 1);
    points[0].position = Bytes.Load(0);
    lines[0] = 0;
}

export float slope(float value) { return ddx(value); }
