// One triangle that covers the screen.
#include "screen.hlsli"

Corner main(uint id : SV_VertexID) {
    float2 uv = float2(id & 1, id >> 1) * 2;
    Corner corner = { float4(uv * float2(2, -2) + float2(-1, 1), 0, 1), uv };
    return corner;
}
