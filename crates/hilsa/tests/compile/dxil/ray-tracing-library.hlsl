// TARGET: dxil
// ARGS: -T lib_6_3
// ARGS: -T lib_6_6 -auto-binding-space 2
// DXIL: dx.op.traceRay.struct.Payload
// DXIL: HitGroup spheres = { HitGroupType = ProceduralPrimitive, Anyhit = "cutout", Closesthit = "", Intersection = "sphere" };
// DXIL: LocalRootSignature local
struct Payload { float3 color; bool hit; };
struct Surface { float2 uv; };
RaytracingAccelerationStructure scene;
RWTexture2D<float3> image;
Texture2D<float> masks[] : register(t0, space1);

GlobalRootSignature global = { "SRV(t0), DescriptorTable(UAV(u0))" };
LocalRootSignature local = { "RootConstants(b1, num32BitConstants = 2)" };
ProceduralPrimitiveHitGroup spheres = { "cutout", "", "sphere" };
SubobjectToExportsAssociation locals = { "local", "cutout;sphere" };
RaytracingShaderConfig sizes = { 16, 8 };
RaytracingPipelineConfig depth = { 1 };

[shader("raygeneration")] void camera() {
    RayDesc ray = { 0, 0, 0, 0, float3(DispatchRaysIndex()), 100 };
    Payload payload = { 0, 0, 0, false };
    TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().xy] = payload.hit ? payload.color : 1;
}

[shader("intersection")] void sphere() {
    Surface surface = { mul(float4(ObjectRayOrigin(), 1), ObjectToWorld4x3()).xy };
    ReportHit(RayTCurrent() / 2, 0, surface);
}

[shader("anyhit")] void cutout(inout Payload payload, Surface surface) {
    if (masks[NonUniformResourceIndex(InstanceID())][surface.uv] < 0.5) IgnoreHit();
    payload.hit = true;
}

[shader("miss")] void sky(inout Payload unused) {}
