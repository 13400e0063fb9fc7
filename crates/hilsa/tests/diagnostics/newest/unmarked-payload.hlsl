// ARGS: -T lib_6_8
// TARGET: dxil
struct Payload { float shade; };
RaytracingAccelerationStructure Scene;

[shader("raygeneration")]
void main() {
    Payload payload; // error: must be a struct marked `[raypayload]`
    TraceRay(Scene, 0, 255, 0, 1, 0, (RayDesc)0, payload);
}
