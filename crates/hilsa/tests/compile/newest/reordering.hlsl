// ARGS: -T lib_6_9
// TARGET: dxil
// DXIL: @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)
// DXIL: phi %dx.types.HitObject
// DXIL: @dx.op.maybeReorderThread
// DXIL: @dx.op.barrierByMemoryType(i32 244, i32 1, i32 8)
// DXIL: %dx.types.ResourceProperties { i32 69643, i32 0 }
struct [raypayload] Payload { float shade : read(caller) : write(closesthit, miss); };
RaytracingAccelerationStructure Scene;
reordercoherent RWByteAddressBuffer Shared;

[shader("raygeneration")]
void main() {
    RayDesc ray = Shared.Load<RayDesc>(0);
    Payload payload;
    dx::HitObject hit;
    if (DispatchRaysIndex().x == 0) {
        hit = dx::HitObject::TraceRay(Scene, 0, 255, 0, 1, 0, ray, payload);
    } else {
        RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
        query.TraceRayInline(Scene, 0, 255, ray);
        query.Proceed();
        hit = dx::HitObject::FromRayQuery(query);
        hit.SetShaderTableIndex(2);
    }
    Barrier(UAV_MEMORY, REORDER_SCOPE);
    dx::MaybeReorderThread(hit);
    dx::HitObject::Invoke(hit, payload);
    Shared.Store<float>(0, payload.shade);
}
