// TARGET: dxil
// ARGS: -T ps_6_0
// DXIL: ; PLAIN ... nointerpolation
// DXIL: ; SMOOTH ... linear

float4 main(unorm float plain : PLAIN, linear snorm float smooth : SMOOTH) : SV_Target { return plain + smooth; }
