// TARGET: dxil
// ARGS: -T cs_6_0
// ARGS: -T cs_6_2 -enable-16bit-types
// ARGS: -T cs_6_3
struct Body { double3 place; uint64_t id; half mass; bool resting; min16int charge; float3x3 inertia; };
RWStructuredBuffer<Body> bodies;
ByteAddressBuffer source;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Body body = bodies[id];
    body.place += source.Load<double3>(24 * id);
    body.inertia = transpose(body.inertia);
    bodies[id + 1] = body;
}
