// ARGS: -spirv -T as_6_5 -fspv-target-env=vulkan1.3
// SPIRV: %Meshlets = OpVariable ... TaskPayloadWorkgroupEXT
// SPIRV: OpEmitMeshTasksEXT ... %Meshlets
struct Visible { uint indices[32]; };
groupshared Visible Meshlets;

[numthreads(32, 1, 1)]
void main(uint thread : SV_GroupIndex, uint id : SV_DispatchThreadID) {
    Meshlets.indices[thread] = id;
    DispatchMesh(32, 1, 1, Meshlets);
}
