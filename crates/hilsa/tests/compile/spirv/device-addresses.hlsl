// ARGS: -spirv -T cs_6_0
// SPIRV: OpMemoryModel PhysicalStorageBuffer64 GLSL450
// SPIRV: OpLoad %v4float ... Aligned 16
struct Particle { float3 position; bool alive; float2x2 spin; };
uint64_t Address;

[numthreads(1, 1, 1)]
void main() {
    Particle particle = vk::RawBufferLoad<Particle>(Address);
    particle.position += vk::RawBufferLoad<float4>(Address + 64, 16).xyz;
    vk::RawBufferStore<Particle>(Address + 128, particle);
}
