interface Shape { float area(); };
interface Round : Shape {};              // error: an interface cannot have a base
[numthreads(1, 1, 1)] static int count;  // error: belongs on a function
cbuffer Frame : register(cs, b0) {}      // error: cannot name a profile
template <float Scale> struct Scaled {}; // error: cannot be a floating-point number
template <class T, class T> struct Twice {}; // error: redefinition of `T`
enum Small : int { HUGE = 1ull << 40 };  // error: does not fit this enum
enum Side { LEFT };
struct Sided { Side side; };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint size = sizeof(1);     // error: give the literal a suffix
    Sided sided = {0};         // error: cannot convert `literal int` to `Side`
    float2x2 matrix = 0;
    float past = matrix[2][0]; // error: the index 2 is out of bounds
    for (int i = 0; i < 2; ++i) {
        int i = 3;             // error: redefinition of `i`
    }
    switch (id) {
        case 0: float skipped = 1; break;
        case 1: break;         // error: skips the initializer of `skipped`
    }
}
