// A library without an entry point records its arguments too.
// ARGS: -spirv -T lib_6_3 -fspv-target-env=universal1.5 -fspv-debug=vulkan-with-source -DSCALE=3
// SPIRV: dxc-cl-option: ... SCALE=3
export float scaled(float x) { return x * SCALE; }
