// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// Unrolling makes the indices constant, and the next round frees the array from memory.
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main() {
    uint seen[2];
    [unroll] for (uint i = 0; i < 2; ++i) seen[i] = Data[i];
    Data[2] = seen[0] - seen[1];
}
