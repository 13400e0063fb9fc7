// Arithmetic on variables that were never set compiles, whatever it gives.
RWStructuredBuffer<int2> Out;

[numthreads(1, 1, 1)]
void main() {
    int2 a, b;
    Out[0] = a * -b;
    Out[1] = -a * int2(b.x, 2) - a;
}
