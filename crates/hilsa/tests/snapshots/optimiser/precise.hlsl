// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// What feeds a precise value is computed as written; the same arithmetic elsewhere is simplified.
RWStructuredBuffer<float> Data;

[numthreads(1, 1, 1)]
void main() {
    precise float exact = Data[0] * 3 * 5 + 0;
    Data[2] = exact + (Data[1] * 3 * 5 + 0);
}
