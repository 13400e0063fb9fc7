// TARGET: dxil
// ARGS: -T lib_6_3
// ARGS: -T lib_6_6 -DWIDE
// The validator cannot trace an element of a library's array to its resource, which changes the flags that it wants.
RWTexture2D<float4> colors[2];
RWTexture2D<uint64_t> depths[2];

export void brighten(uint layer, uint2 place) {
    colors[layer][place] *= 2;
#ifdef WIDE
    InterlockedMin(depths[layer][place], layer);
#endif
}
