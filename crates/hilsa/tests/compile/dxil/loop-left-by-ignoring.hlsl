// TARGET: dxil
// ARGS: -T lib_6_3
// DXIL: unreachable
// DXIL-NOT: Wave level operations
struct Payload { float tries; };

[shader("anyhit")]
void stubborn(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    for (;;) {
        if (++payload.tries > hit.barycentrics.x) {
            IgnoreHit();
            payload.tries = WaveActiveSum(payload.tries);
        }
    }
}
