// ARGS: -spirv -T lib_6_3 -fspv-target-env=vulkan1.2
// ARGS: -spirv -T lib_6_3 -fspv-extension=SPV_NV_ray_tracing
// SPIRV: OpEntryPoint RayGeneration... "generate"
// SPIRV: OpEntryPoint Intersection... "intersect"
// SPIRV: OpVariable ... IncomingRayPayload
// SPIRV: OpVariable ... CallableData
// SPIRV: OpIgnoreIntersection
struct Radiance { float3 colour; uint depth; };
struct Sphere { float3 normal; };
RaytracingAccelerationStructure Scene;
RWTexture2D<float4> Picture;

RayDesc ray_from(float3 origin) {
    RayDesc ray = {origin, 0, float3(0, 0, 1), 100};
    return ray;
}

[shader("raygeneration")]
void generate() {
    Radiance radiance = {0, 0, 0, 0};
    TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray_from(DispatchRaysIndex()), radiance);
    CallShader(0, radiance);
    Picture[DispatchRaysIndex().xy] = float4(radiance.colour, 1);
}

[shader("intersection")]
void intersect() {
    Sphere sphere = {ObjectRayDirection()};
    if (ReportHit(RayTCurrent() / 2, 0, sphere)) ReportHit(RayTCurrent() / 2, 1, sphere);
}

[shader("anyhit")]
void filter(inout Radiance radiance, Sphere sphere) {
    if (sphere.normal.z > 0) IgnoreHit();
    radiance.colour += 1;
    if (HitKind() == 1) AcceptHitAndEndSearch();
}

[shader("closesthit")]
void shade(inout Radiance radiance, Sphere sphere) {
    if (++radiance.depth < 3) TraceRay(Scene, 0, 0xFF, 0, 1, 0, ray_from(mul(ObjectToWorld3x4(), float4(sphere.normal, 1))), radiance);
}
