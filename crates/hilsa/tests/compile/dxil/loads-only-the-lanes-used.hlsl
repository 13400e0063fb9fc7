// TARGET: dxil
// DXIL: rawBufferLoad.f32(...i8 3, i32 4)
// DXIL-NOT: i8 15, i32 4)
StructuredBuffer<float4> input;
RWStructuredBuffer<float> output;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    float4 value = input[id] * 2;
    output[id] = value.x + value.y;
}
