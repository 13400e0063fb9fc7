// What is meant, or comes from a macro, is silent.
#define CHECKED(x) x * 2
#define NOTHING
RWBuffer<uint> Out;
enum Shape { Box, Ball };

void halve(uint n, out uint half_of) {
    if (n > 1) // warning: written in only one branch
        half_of = n / 2;
}
void either(uint n, out uint result) { if (n > 1) result = 1; else result = 0; }
void excused([maybe_unused] out uint result) {}

[numthreads(1, 1, 1)]
void main() {
    uint bits = Out[0];
    uint again = again + 1; // warning: read by its own initializer
    Out[1] = bits & 4 == 0; // warning: `==` is evaluated before this `&`
    Out[2] = bits == 1 & bits == 2;
    Out[3] = bits << 1 + bits; // warning: `+` is evaluated before this `<<`
    Out[4] = bits && Out[1] || Out[2]; // warning: `&&` is evaluated before this `||`
    Out[5] = bits & 1 | 2; // warning: `&` is evaluated before this `|`
    Out[6] = (bits & 1) | bits << (1 + bits);
    if (bits > 9); // warning: this semicolon is all
    if (bits > 9) NOTHING;
    bits * 2; // warning: the result of this operation is unused
    CHECKED(bits);
    abs((int)bits); // warning: the result of this call is unused
    switch ((Shape)bits) { case Box: break; } // warning: no case for `Ball`
    switch ((Shape)bits) { case Box: case Ball: break; }
    switch (bits > 1) { case 1: break; } // warning: is a `bool`
    if (bits > 1) if (bits > 2) Out[7] = 1; else Out[7] = 2; // warning: belongs to this inner `if`
}
