// TARGET: dxil
ByteAddressBuffer bytes;
StructuredBuffer<float3x4> poses;
RWStructuredBuffer<float> sums;
typedef row_major float3x4 Rows;
struct Bone { float3x4 pose; };

[numthreads(1, 1, 1)]
void main() {
    sums[0] = bytes.Load<float3x4>(0)._12; // error: DXC's DXIL reads it by rows
    sums[1] = poses.Load(0)._12; // error: reads it by rows
    sums[2] = poses[0]._12;
    sums[3] = bytes.Load<Rows>(0)._12 + bytes.Load<Bone>(0).pose._12 + bytes.Load<float1x4>(0)._12;
}
