// Before Vulkan 1.3 a discard ends its block, wherever it stands.
// ARGS: -spirv -T ps_6_0
// SPIRV: OpKill
// SPIRV-NOT: Demote
float4 main(float4 colour : COLOR, nointerpolation uint count : COUNT) : SV_Target {
    for (uint i = 0; i < count; clip(colour.y - ++i)) {
        if (colour.x > i) continue;
        colour.z += 1;
    }
    if (colour.w < 0) {
        while (colour.x > 0) {
            discard;
            colour.x -= 1;
        }
        discard;
    }
    return colour;
}
