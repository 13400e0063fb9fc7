// ARGS: -T cs_6_0 -spirv
[numthreads(1, 1, 1)]
void main() {
    float3 colour = float3(1, 2);
}
