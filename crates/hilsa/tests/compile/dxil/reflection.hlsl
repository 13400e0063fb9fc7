// TARGET: dxil
// DXIL: row_major float2x3 warp;...Offset:   32
// DXIL: } lights[2];...Offset:   16
// DXIL: } Scene;...Offset:    0 Size:   116
// DXIL: } $Element;...Offset:    0 Size:    40
// DXIL: tbuffer Palette
struct Light { float3 color; row_major float2x3 warp; bool on; };
cbuffer Scene { float gain; Light lights[2]; int count; };
tbuffer Palette { double tint; float4 colors[4]; };
RWStructuredBuffer<Light> visible;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    visible[id] = lights[id];
    visible[count].color = colors[id].rgb * (float)tint;
}
