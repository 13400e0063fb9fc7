// TARGET: dxil
// ARGS: -T lib_6_6
// A matrix in a payload lies by columns, so `_12` of three rows is the fourth number.
// DXIL: getelementptr ... i32 0, i32 0, i32 0, i32 1, i32 1

struct Payload { float3x2 frame; };

[shader("miss")]
void miss(inout Payload payload) { payload.frame._12 = 7; }
