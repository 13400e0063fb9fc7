// A handle must be traced to its resource, which cannot be done across libraries.
// TARGET: dxil
// ARGS: -T lib_6_6 -fspv-target-env=universal1.5 -spirv
// ARGS: -T lib_6_6
Texture2D Albedo;

export Texture2D get() { return Albedo; } // error: cannot be passed between libraries
export void put(out Texture2D result) { result = Albedo; } // error: cannot be passed between libraries
