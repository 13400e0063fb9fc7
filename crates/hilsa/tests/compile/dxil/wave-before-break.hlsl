// TARGET: dxil
// DXIL: @dx.break.cond
RWStructuredBuffer<uint> keys;

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint key = keys[id];
    for (;;) {
        if (key == WaveReadLaneFirst(key)) {
            keys[id] = WaveActiveCountBits(true);
            break;
        }
    }
}
