// ARGS: -spirv -T cs_6_0
RWBuffer<double> Wide; // error: no images of `double`
[[vk::image_format("r16ui")]] RWTexture2D<uint> Narrow;

[numthreads(1, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Wide[id.x] = 1;
    InterlockedAdd(Narrow[id], 1); // error: one 32- or 64-bit number
}
