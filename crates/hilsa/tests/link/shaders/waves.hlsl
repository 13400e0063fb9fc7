// A callee's wave operations run with the lanes that reach the call, in a loop and after it.
// INTERPRET: dxil
RWStructuredBuffer<uint> Out : register(u0); // out: 4 3 2 1  4 4 4 4  1 2 2 1

#if LIBRARY == 0
uint lanes();
uint group_size(uint key);

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    for (uint round = 0; round <= id; round++) Out[id] = lanes();
    Out[4 + id] = lanes();
    Out[8 + id] = group_size((id + 1) / 2);
}
#else
export uint lanes() { return WaveActiveCountBits(true); }

export uint group_size(uint key) {
    uint size = 0;
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            size = WaveActiveCountBits(true);
            break;
        }
    }
    return size;
}
#endif
