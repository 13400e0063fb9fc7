// Constants and counters leave an index for the end of its sum, also where a part of the sum is negative.
StructuredBuffer<int> In : register(t0);     // in: -2 3 2 1
RWStructuredBuffer<uint> Out : register(u0); // out: 13 14 21 22 19 7 15 11

groupshared uint tile[4][8];
groupshared uint row[32];

[numthreads(1, 1, 1)]
void main() {
    for (uint i = 0; i < 32; ++i) { tile[i / 8][i % 8] = row[i] = i; }
    int x = In[0], y = In[1];
    for (int down = 0; down < In[2]; ++down) {
        for (int across = 0; across < In[2]; ++across) { Out[2 * down + across] = tile[y + down - 2][x + across + 7]; }
    }
    Out[4] = row[(x + 4) * 8 + y];
    // Only the first two set a bit that is known to be clear.
    Out[5] = row[(y & 3) | 4];
    Out[6] = row[(y & 7) << 1 | 9];
    Out[7] = row[(y & 7) | 9];
}
