#include "physics.hlsli"

RWStructuredBuffer<Body> Bodies : register(u0);

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Body body = Bodies[id];
    Bodies[id].position += (body.velocity + Gravity * body.seconds / 2) * body.seconds;
}
