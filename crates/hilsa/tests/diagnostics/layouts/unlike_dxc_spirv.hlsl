// TARGET: spirv
enum Kind { Rock, Water };
struct Voxel {
    uint light : 4;
    Kind kind : 2; // error: not in DXC's SPIR-V
};
StructuredBuffer<Voxel> voxels;

[numthreads(1, 1, 1)]
void main() {}
