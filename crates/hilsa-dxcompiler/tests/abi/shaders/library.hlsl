// ARGS: -T lib_6_3
// ARGS: -T lib_6_6 -auto-binding-space 3
// ARGS: -T lib_6_8 -enable-16bit-types -disable-payload-qualifiers -Zi -Qembed_debug
// ARGS: -T lib_6_5 -exports Generate;Renamed=Scale

struct Payload { float4 colour; };
struct Light { float3 position; half strength; row_major float2x3 frame; };

cbuffer Frame : register(b2, space1) { float4x4 View; float Unused; uint Mask; };
ConstantBuffer<Light> Sun;
RaytracingAccelerationStructure Scene : register(t0);
StructuredBuffer<Light> Lights : register(t1);
StructuredBuffer<uint2> Tables[2];
Texture2D Images[] : register(t0, space2);
SamplerState Linear;
RWTexture2D<float4> Target : register(u0);
AppendStructuredBuffer<float> Misses;
RWByteAddressBuffer Bytes;

[shader("raygeneration")] void Generate() {
    Payload payload = { View[0] };
    RayDesc ray = { Sun.position, 0, float3(0, 0, 1), 100 };
    TraceRay(Scene, 0, Mask, 0, 1, 0, ray, payload);
    Target[DispatchRaysIndex().xy] = payload.colour;
}

[shader("closesthit")] void Hit(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    uint2 entry = Tables[InstanceID()][PrimitiveIndex()];
    payload.colour = Images[entry.x].SampleLevel(Linear, hit.barycentrics, 0) * Lights[entry.y].strength;
}

[shader("miss")] void Miss(inout Payload payload) { Misses.Append(payload.colour.x); }

[shader("pixel")] [earlydepthstencil] float4 Shade(float2 uv : UV) : SV_Target { return Images[0].Sample(Linear, uv); }

[shader("compute")] [numthreads(4, 1, 1)] void Count(uint id : SV_GroupIndex) { Bytes.Store(0, WaveActiveSum(id)); }

export double Scale(double value) { return value * View[1].x; }
