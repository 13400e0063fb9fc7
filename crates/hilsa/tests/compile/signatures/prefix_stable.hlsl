// TARGET: dxil
// ARGS: -T vs_6_0
// Elements share a row only with others of the same interpolation.
// DXIL: ; A                        0   xy          1
// DXIL: ; B                        0   x           2
// DXIL: ; C                        0     zw        1
// DXIL: ; M                        2   xy          5
struct Outputs {
    float4 position : SV_Position;
    float2 a : A;
    uint b : B;
    float2 c : C;
    float2x3 m : M;
};
Outputs main() { return (Outputs)1; }
