// All clip distances share one array, in the order of their semantics.
// ARGS: -spirv -T vs_6_0 -fvk-invert-y
// SPIRV: OpDecorate %gl_ClipDistance BuiltIn ClipDistance
// SPIRV: OpDecorate %gl_CullDistance BuiltIn CullDistance
// SPIRV: OpTypeArray %float %uint_3
// SPIRV: OpFNegate %float
struct Vertex {
    float4 position : SV_Position;
    float far : SV_ClipDistance1;
    float2 near : SV_ClipDistance0;
    float cull : SV_CullDistance;
};

Vertex main(float4 position : POSITION) {
    Vertex vertex = {position, position.w, position.xy, position.z};
    return vertex;
}
