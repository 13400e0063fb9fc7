// ARGS: -spirv -fvk-use-gl-layout
// SPIRV: OpMemberDecorate %type_Block 1 Offset 16
// SPIRV: OpMemberDecorate %type_Block 3 Offset 64
cbuffer Block { float a; float3 b; float c[2]; float d; };
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = a + b.x + c[1] + d; }
