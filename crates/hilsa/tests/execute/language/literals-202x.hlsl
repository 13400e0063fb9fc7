// ARGS: -HV 202x
// In HLSL 202x literals are typed as in C, with `float` for a real number.
RWStructuredBuffer<uint> Out : register(u0); // out: 2 4 8 4 0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = 1 << 33;
    Out[1] = sizeof(0xFFFFFFFF);
    Out[2] = sizeof(4294967295);
    Out[3] = sizeof(1.0);
    Out[4] = 0xFFFFFFFF < 0;
}
