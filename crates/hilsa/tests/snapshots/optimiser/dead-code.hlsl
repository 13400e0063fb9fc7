// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// A loop parameter that only feeds itself goes, and so do the stores to an array that nothing reads.
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint unused = 1, unread[64];
    for (uint i = 0; i < id; ++i) {
        unused *= 3;
        unread[i] = unused;
        Data[i] = id;
    }
}
