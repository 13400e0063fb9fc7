// A function that ends the shader has written to the payload itself, not to a copy that is then lost.
// ARGS: -T lib_6_6
// DXIL: store float 2.5
// SPIRV: OpStore %payload
struct Payload { float opacity; };

void skip(inout Payload payload) {
    payload.opacity = 2.5;
    IgnoreHit();
}

[shader("anyhit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) { skip(payload); }
