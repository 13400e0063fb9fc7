// ARGS: -T vs_6_0
float4 planes[2];
float3 normal;
int4 whole;

[clipplanes(planes)] float4 array() : SV_Position { return 1; } // error: a clip plane must be a `float4`
[clipplanes(normal)] float4 narrow() : SV_Position { return 1; } // error: not `float3`
[clipplanes(whole)] float4 integers() : SV_Position { return 1; } // error: not `int4`

float4 main() : SV_Position { return 1; }
