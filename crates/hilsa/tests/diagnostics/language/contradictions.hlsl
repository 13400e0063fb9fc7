typedef row_major float2x2 Rows;
typedef float2x2 Pair[2];
struct Point { float x; };
typedef Point Place;

column_major Rows turned;            // error: both `row_major` and `column_major`
row_major Pair pair;                 // error: apply to matrices
struct Place home;                   // error: not the name of a struct
static float matrix;                 // error: `matrix` is built in
typedef float2 dword;                // error: `dword` is built in
typedef unsigned int uint;
RayQuery<RAY_FLAG_NONE> query;       // error: the host cannot provide
float scale : register(c1[-1]);      // error: cannot be negative
void shift(float2 by = { 1, 2 }) {}  // error: needs HLSL 202x
Texture2D<float> heights;

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    float vector = 1;
    int double = 2;                                  // error: `double` is built in
    vector = heights[id];                            // error: cannot be indexed by `uint3`
    [branch] [flatten] if (id.x) {}                  // error: both `branch` and `flatten`
    [unroll] [fastopt] for (int i = 0; i < 2; ++i) {} // error: both `unroll` and `fastopt`
}
