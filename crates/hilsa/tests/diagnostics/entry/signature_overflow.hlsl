// TARGET: dxil
// ARGS: -T vs_6_0
struct Outputs {
    float4 rows[32] : ROWS;
    float4 position : SV_Position; // error: does not fit in the signature
};
Outputs main() { return (Outputs)0; }
