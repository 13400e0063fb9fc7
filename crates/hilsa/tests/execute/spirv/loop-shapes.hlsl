// Each way in which a loop can come to its back edge, or fail to.
// TARGET: spirv
StructuredBuffer<uint> In : register(t0);    // in: 5 3 0 2
RWStructuredBuffer<uint> Out : register(u1); // out: 15 3 9 4 21 2 7

uint first_above(uint limit) {
    for (uint i = 0;; ++i)
        for (uint j = 0; j <= i; ++j)
            if (i * j > limit) return i + j - 1;
}

[numthreads(1, 1, 1)]
void main() {
    uint n = In[0], sum = 0;
    do sum += n; while (--n != In[2]);
    Out[0] = sum;

    uint steps = 0;
    while (true) {
        if (++steps < In[1]) continue;
        break;
    }
    Out[1] = steps;

    uint odd = 0;
    for (uint i = 0; i <= In[0]; ++i) {
        switch (i & 1) {
            case 0: continue;
            default: break;
        }
        odd += i;
    }
    Out[2] = odd;

    Out[3] = first_above(In[0]);

    uint a = 1, b = 1;
    for (uint k = 0; k <= In[0]; ++k) {
        uint old = a;
        a = b;
        b += old;
    }
    Out[4] = b;

    for (uint once = In[3]; once < 100; ++once) {
        Out[5] = once;
        break;
    }

    uint m = 0;
    do {
        if (++m == In[3]) continue;
        if (m == 7) break;
    } while (m < 50);
    Out[6] = m;
}
