// ARGS: -spirv -fvk-use-scalar-layout
// SPIRV: OpMemberDecorate %type_Block 1 Offset 8
// SPIRV: OpMemberDecorate %type_Block 3 Offset 28
cbuffer Block { float2 a; float3 b; float c[2]; float d; };
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = a.x + b.x + c[1] + d; }
