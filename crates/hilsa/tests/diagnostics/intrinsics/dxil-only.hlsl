// What SPIR-V cannot express is refused even if its result is not used.
// ARGS: -T ps_6_0 -spirv

Texture2D Depth;
SamplerComparisonState Comparing;

uint unreached() { return GetRenderTargetSampleCount(); }

void main() {
    if (false)
        GetRenderTargetSamplePosition(0);   // warning: has no counterpart in SPIR-V
    GetRenderTargetSampleCount();           // error: has no counterpart in SPIR-V
    Depth.GatherCmpGreen(Comparing, 0, 0);  // error: has no counterpart in SPIR-V
}
