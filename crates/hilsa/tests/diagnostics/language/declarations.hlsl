struct Later;
struct Fields {
    Later later;      // error: `Later` is incomplete
    float open[];     // error: needs a length
    uint wide : 33;   // error: 1 to 32 bits
};
row_major float4 flat;               // error: apply to matrices
static extern int both;              // error: cannot be used together
globallycoherent Buffer<float> read; // error: applies to writable resources
float count = 4;                     // warning: its initializer is ignored
float sized[count];                  // error: must be an integer
enum Real : float { HALF };          // error: based on an integer type
void gap(int a = 1, int b);          // error: needs one too
int differs();
float differs();                     // error: only in its result
_Static_assert(sizeof(float3) == 16, "padded"); // error: padded

[numthreads(1, 1, 1)]
[mystery] // warning: unknown attribute `mystery`
void main() {}
