// Lanes that leave a loop or a switch at different times are together again after it, whatever `return` it holds.

StructuredBuffer<uint> In : register(t0);    // in: 99
RWStructuredBuffer<uint> Out : register(u0); // out: 6*4 4*4 4*4

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint steps = 0;
    for (; steps < lane; ++steps)
        if (steps == In[0])
            return;
    Out[lane] = WaveActiveSum(steps);

    switch (lane) {
    case 0:
        if (In[0] == 0)
            return;
        break;
    case 1:
        steps = 7;
    }
    Out[4 + lane] = WaveActiveCountBits(steps < 8);

    while (true) {
        if (steps++ >= 9)
            break;
        if (steps == In[0])
            return;
    }
    Out[8 + lane] = WaveActiveCountBits(true);
}
