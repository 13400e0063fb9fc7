// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// Inlining makes a scope, nesting turns its exits into branches, and the short branches become selects.
RWStructuredBuffer<int> Data;

int limit(int value) {
    if (value < 0) return 0;
    if (value > 9) return 9;
    return value * 2;
}

[numthreads(1, 1, 1)]
void main() { Data[0] = limit(Data[1]); }
