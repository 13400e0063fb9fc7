// Every kind of binding that is not a buffer of structs.
// ARGS: -T ps_6_5
// ARGS: -T ps_6_7
// ARGS: -T ps_6_6 -Qstrip_reflect

Texture1D<float> Line : register(t0);
Texture1DArray<int2> Lines : register(t1);
Texture2D Plane : register(t2);
Texture2D<unorm float3> Many[] : register(t0, space1);
Texture2DArray<uint> Planes[2][2] : register(t3);
Texture2DMS<float4, 4> Samples : register(t7);
Texture3D<snorm float2> Volume : register(t8);
TextureCube Sky : register(t9);
TextureCubeArray<float> Shadows : register(t10);
Buffer<uint4> Texels : register(t11);
ByteAddressBuffer Bytes : register(t12);
RaytracingAccelerationStructure World : register(t13);
Texture2D NeverRead : register(t14);
RWTexture2D<float2> Image : register(u1);
RWByteAddressBuffer Log : register(u2);
RasterizerOrderedBuffer<uint> Ordered : register(u3);
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> Feedback : register(u4);
SamplerState Smooth : register(s0);
SamplerComparisonState Nearer : register(s1);

[earlydepthstencil]
float4 main(float3 at : TEXCOORD, nointerpolation uint id : ID) : SV_Target {
    float4 sum = Line[id] + Lines[id.xx].x + Plane.Sample(Smooth, at.xy) + Many[id][id.xx].x + Planes[1][id][id.xxx];
    sum += Samples.Load(id.xx, 1) + Volume[id.xxx].y + Sky.Sample(Smooth, at) + Shadows.SampleCmp(Nearer, at.xyzz, 0.5);
    RayQuery<RAY_FLAG_NONE> query;
    RayDesc ray = { at, 0, at, 1 };
    query.TraceRayInline(World, 0, 1, ray);
    Image[id.xx] = query.Proceed();
    Log.Store(0, Texels[id].w + Bytes.Load(id));
    Ordered[id] += WaveActiveSum(id);
    Feedback.WriteSamplerFeedback(Plane, Smooth, at.xy);
    return sum;
}
