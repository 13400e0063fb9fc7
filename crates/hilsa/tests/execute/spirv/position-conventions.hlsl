// The triangle covers the lower row only once y is inverted, and the pixel reads w as the vertex gave it.
// TARGET: spirv
// ARGS: -fvk-invert-y -fvk-use-dx-position-w
// DRAW: 3
float4 vs_main(uint vertex : SV_VertexID) : SV_Position {
    float2 corners[3] = {float2(-4, 0), float2(4, 0), float2(0, 4)};
    return float4(corners[vertex], 0, 1) * 2;
}

float ps_main(float4 position : SV_Position) : SV_Target { // size: 1 2  out: _ ~2.0
    return position.w;
}
