// TARGET: dxil
// ARGS: -T ps_6_0
struct Targets {
    row_major float1x4 row : SV_Target0;
    float4 list[2] : SV_Target1;
    float2x2 square : SV_Target3; // error: can be an array but not a matrix
};

Targets main() { return (Targets)0; }
