// ARGS: -spirv -T vs_6_0 -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance
// SPIRV: BuiltIn BaseVertex
// SPIRV: BuiltIn BaseInstance
// SPIRV: OpISub
float4 main(uint vertex : SV_VertexID, int instance : SV_InstanceID) : SV_Position { return float4(vertex, instance, 0, 1); }
