// Only the varyings of an entry point are left to decorate.
// ARGS: -spirv -T ps_6_0
[[vk::ext_decorate(0)]]                             // warning: decoration is ignored
float twice([[vk::ext_decorate(0)]] float x) {      // warning: decoration is ignored
    [[vk::ext_decorate(0)]] float doubled = x + x;  // warning: decoration is ignored
    return doubled;
}

float4 main([[vk::ext_decorate(0)]] float x : X) : SV_Target { return twice(x); }
