// The longest form of each sampling method, on shapes with and without offsets.
// ARGS: -T ps_6_8
// SPIRV: OpImageSparseSampleImplicitLod ... Bias|ConstOffset|MinLod
// SPIRV: OpImageSparseDrefGather ... ConstOffsets
// SPIRV: OpImageSparseTexelsResident
// DXIL: @dx.op.sampleCmpLevelZero
// DXIL: @dx.op.sampleCmpGrad
// DXIL: @dx.op.checkAccessFullyMapped

Texture1DArray<float4> Lines;
Texture2D<float> Depth;
Texture3D<float3> Volume;
TextureCubeArray<float> Cubes;
Texture2DMSArray<float4> Samples;
SamplerState Plain;
SamplerComparisonState Comparing;

float4 main(float4 at : AT) : SV_Target {
    uint status[8];
    float4 sum = Lines.SampleBias(Plain, at.xy, at.z, 1, at.w, status[0]);
    sum.xyz += Volume.SampleGrad(Plain, at.xyz, at.yzw, at.zwx, int3(1, 2, 3), at.w, status[1]);
    sum += Cubes.Sample(Plain, at, at.x, status[2]);
    sum += Cubes.SampleCmpLevelZero(Comparing, at, at.x, status[3]);
    sum += Depth.SampleCmpGrad(Comparing, at.xy, at.z, at.yz, at.zw, int2(1, 1), at.w, status[4]);
    sum += Depth.SampleCmpLevel(Comparing, at.xy, at.z, at.w, int2(1, 1), status[5]);
    sum += Depth.GatherCmpRed(Comparing, at.xy, at.z, int2(1, 1), int2(2, 2), int2(3, 3), int2(4, 4), status[6]);
    sum += Samples.Load(at.xyz, 1, int2(1, 1), status[7]) + Samples.sample[2][uint3(at.xyz)];
    sum += Lines.CalculateLevelOfDetail(Plain, at.x) + Depth.CalculateLevelOfDetailUnclamped(Comparing, at.xy);
    for (int i = 0; i < 8; ++i)
        sum *= CheckAccessFullyMapped(status[i]);
    return sum;
}
