// TARGET: dxil
// DXIL-NOT: dx.break
RWStructuredBuffer<uint> values;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint total = 0;
    do {
        total += WaveActiveSum(values[total]);
    } while (total < id);
    values[id] = total;
}
