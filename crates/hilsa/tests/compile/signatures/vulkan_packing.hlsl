// ARGS: -spirv -T vs_6_0 -pack-optimized
// Vectors share a location; a matrix cannot have a component.
// SPIRV: OpDecorate %out_var_M Location 2
// SPIRV: OpDecorate %out_var_B Location 0
// SPIRV: OpDecorate %out_var_B Component 2
struct Outputs { float2 a[2] : A; float2x2 m : M; float b : B; };
Outputs main() { return (Outputs)1; }
