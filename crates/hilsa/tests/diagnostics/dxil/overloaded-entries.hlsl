// TARGET: dxil
// ARGS: -T lib_6_3
[shader("pixel")] float4 paint() : SV_Target { return 0; }
[shader("pixel")] float4 paint(float4 tint : TINT) : SV_Target { return tint; } // error: two entry points named `paint`
