// Every case leaves for somewhere else. dxil-spirv aborts unless they meet after the `switch` first.
StructuredBuffer<uint> In : register(t0);    // in: 2 5 1
RWStructuredBuffer<uint> Out : register(u0); // out: 5

uint pick() {
    uint turn = 0;
    while (turn++ < In[2]) {
        switch (In[0]) {
        case 1:
        case 9:
            continue;
        default:
            switch (In[turn]) {
            case 0:
                Out[0] = 1;
                continue;
            case 7:
                continue;
            }
        case 3:
            return In[1];
        }
    }
    return 1;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = pick();
}
