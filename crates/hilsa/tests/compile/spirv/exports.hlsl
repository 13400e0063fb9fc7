// ARGS: -spirv -T lib_6_3 -fspv-target-env=universal1.5
// SPIRV: OpDecorate %brighten LinkageAttributes "brighten" Export
export float3 brighten(float3 colour, inout float gain) { return colour * gain++; }
