// TARGET: dxil
// ARGS: -T vs_6_0
// Each plane adds a clip distance: its dot product with the position.
// DXIL: ; SV_ClipDistance 1 y 1 CLIPDST
// DXIL: call float @dx.op.dot4.f32
float4 water, wall;

[clipplanes(water, wall)]
float4 main(float4 position : POSITION) : SV_Position { return position; }
