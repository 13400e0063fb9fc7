// ARGS: -spirv -T as_6_5
// SPIRV: OpDecorate %payload PerTaskNV
// SPIRV: OpMemberDecorate ... 1 Offset 12
// SPIRV: BuiltIn TaskCountNV
struct Work { float3 centre; bool visible; float3 axis; float2 extent; };
groupshared Work Shared;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Shared.centre = id;
    Shared.visible = id.x > 2;
    DispatchMesh(id.x, 2, 1, Shared);
}
