// Derivatives and reads across a quad of pixels, and `clip`.
// DRAW: 3

float4 vs_main(uint vertex : SV_VertexID) : SV_Position {
    return float4(vertex == 1 ? 3 : -1, vertex == 2 ? 3 : -1, 0, 1);
}

float4 ps_main(float4 position : SV_Position) : SV_Target { // size: 2 2
    // out: 2.0 -3.0 5.0 1.5   2.0 -3.0 5.0 0.5   2.0 -3.0 5.0 1.5   0.0*4
    float slope = 2 * position.x - 3 * position.y;
    float4 colour = float4(ddx(slope), ddy_fine(slope), fwidth(slope), QuadReadAcrossX(position.x));
    clip(float2(1, 2.5 - position.x - position.y));
    return colour;
}
