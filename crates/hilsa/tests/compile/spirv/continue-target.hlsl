// Beside a `break`, `continue` branches to the loop's continue target, so that neither needs a flag.
// ARGS: -spirv -T cs_6_0
// SPIRV: OpLoopMerge
// SPIRV-NOT: OpSwitch
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main(uint count : SV_DispatchThreadID) {
    for (uint i = 0; i < count; ++i) {
        if (Data[i] > 3) {
            Data[i + 9] = 1;
            if (Data[i + 2] == 0) break;
            if (Data[i + 1] == 0) continue;
        }
        Data[i] = i;
    }
    do {
        if (Data[count] > 3) {
            Data[count + 9] = 1;
            if (Data[count + 2] == 0) break;
            if (Data[count + 1] == 0) continue;
        }
        Data[count] = 7;
    } while (--count != 0);
}
