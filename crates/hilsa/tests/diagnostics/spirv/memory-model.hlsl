// ARGS: -spirv -T cs_6_0 -fspv-use-vulkan-memory-model
// error: the Vulkan memory model is not available in vulkan1.0
[numthreads(1, 1, 1)]
void main() {}
