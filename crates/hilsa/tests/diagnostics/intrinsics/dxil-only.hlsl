// What SPIR-V cannot express is refused wherever the entry point reaches it.
// ARGS: -T ps_6_0 -spirv

Texture2D Depth;
SamplerComparisonState Comparing;

uint unreached() { return GetRenderTargetSampleCount(); }

void main() {
    GetRenderTargetSampleCount();           // error: has no counterpart in SPIR-V
    Depth.GatherCmpGreen(Comparing, 0, 0);  // error: has no counterpart in SPIR-V
}
