// ARGS: -spirv -T vs_6_5 -fspv-target-env=vulkan1.2
// SPIRV: OpCapability RayTracingOpacityMicromap
RaytracingAccelerationStructure Scene;
RayDesc Ray;

void main() {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(Scene, 0x400, 255, Ray);
}
