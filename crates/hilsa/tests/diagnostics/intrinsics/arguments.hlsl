// Calls that fit no row.

struct Box { float value; };
Texture2D<float4> Image;
Texture2D<uint> Numbers;
ByteAddressBuffer Bytes;
SamplerState Plain;
SamplerComparisonState Comparing;
StructuredBuffer<uint> Fixed;

[numthreads(1, 1, 1)]
void main() {
    Box box = { 1 };
    float3 v = 1;
    double2 wide = 1;
    uint3 words = 1;
    lerp(v, v);                          // error: `lerp` does not take 2 arguments
    frac(box);                           // error: `frac` cannot take `Box` as argument 1
    cross(v, v.xy);                      // error: cannot take `float2` as argument 2
    max(v, (float2x2)1);                 // error: cannot take `float2x2` as argument 2
    asuint(wide.x);                      // error: takes 32-bit values, not `double`
    fma(wide, wide, v.x);                  // error: takes `double` values, not `float`
    dot(wide, wide);                     // error: cannot take vectors of `double`
    AddUint64(words, words);             // error: takes `uint2` or `uint4`
    dot2add(v.xy, v.xy, 0);              // error: works on 16-bit types
    Image.SampleLevel(Comparing, 0, 0);  // error: cannot take `SamplerComparisonState` as argument 1
    Image.Load<float>(0);                // error: does not take these template arguments
    Numbers.SampleLevel(Plain, 0, 0);    // error: before shader model 6.7
    Image.GatherRaw(Plain, 0);           // error: needs a texture of one unsigned integer
    Bytes.Load<Texture2D<float4> >(0);   // error: needs a type made of numbers
    InterlockedAdd(Fixed[0], 1);         // error: needs a `groupshared` variable or a writable
    Barrier(16, 0);                      // error: the memory types of `Barrier`
}
