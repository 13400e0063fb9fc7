// TARGET: dxil
// ARGS: -T ps_6_7
// DXIL: Double-precision extensions for 11.1
// DXIL: Minimum-precision data types
// DXIL: Tiled resources
// DXIL: Typed UAV Load Additional Formats
// DXIL: Raster Ordered UAVs
// DXIL: 64-bit Atomics on Typed Resources
// DXIL: Advanced Texture Ops
// DXIL: PS Output Stencil Ref
Texture2D<min16float> sparse;
SamplerState point_;
RasterizerOrderedTexture2D<float2> ordered;
RWTexture2D<uint64_t> depths;
double scale;

float main(float4 place : SV_Position, out uint stencil : SV_StencilRef) : SV_Target {
    uint status;
    min16float value = sparse.Sample(point_, place.xy, int2(place.zw), 0, status);
    stencil = CheckAccessFullyMapped(status);
    InterlockedMax(depths[place.xy], stencil);
    return value + ordered[place.xy].y + (float)(1 / scale);
}
