struct Two { float a, b; };
struct Other { float a, b; };
enum class Mode { Off, On };

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Two two = {1, 2};
    float2 cut = id;               // warning: implicit truncation of `uint3` to `float2`
    float4 grown = id;             // error: cannot convert `uint3` to `float4`
    Other other = two;             // error: without a cast
    float3 three = (float3)two;    // error: cannot convert `Two` to `float3`
    float4 few = float4(1, id.xy); // error: expected 4, found 3
    Two many = {1, 2, 3};          // error: too many values
    int mode = Mode::On;           // error: without a cast
    if (id > 0) {}                 // error: a condition must be a scalar
    bool3 both = id && id;         // error: takes scalars
    float bits = 1.5f & 1;         // error: `&` cannot be applied to `float`
    float sum = two + 1;           // error: `Two` has no `operator+`
    uint fourth = id.w;            // error: `w` is not a swizzle of `uint3`
    uint past = id[3];             // error: the index 3 is out of bounds
    if (false) { uint unreached = id[3]; }
}
