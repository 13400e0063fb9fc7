// TARGET: dxil
// ARGS: -T vs_6_0
// More than sixteen rows of one semantic, in pairs that share a register.
struct Out {
    float2 a0 : T0, a1 : T1, a2 : T2, a3 : T3, a4 : T4, a5 : T5, a6 : T6, a7 : T7, a8 : T8, a9 : T9;
    float2 b0 : T10, b1 : T11, b2 : T12, b3 : T13, b4 : T14, b5 : T15, b6 : T16, b7 : T17, b8 : T18, b9 : T19;
    float4 place : SV_Position;
};

Out main(float value : VALUE) { return (Out)value; }
