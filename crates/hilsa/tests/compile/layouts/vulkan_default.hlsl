// ARGS: -spirv
// A vector may follow a scalar in its row, but nothing shares the last row of an array.
// SPIRV: OpMemberDecorate %type_Block 1 Offset 4
// SPIRV: OpMemberDecorate %type_Block 3 Offset 48
cbuffer Block { float a; float3 b; float c[2]; float d; };
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = a + b.x + c[1] + d; }
