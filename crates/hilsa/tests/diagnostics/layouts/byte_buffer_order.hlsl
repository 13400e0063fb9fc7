// TARGET: spirv
struct Pose { row_major float3x4 transform; }; // error: DXC's SPIR-V has them transposed

ByteAddressBuffer poses;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = poses.Load<Pose>(0).transform._12; }
