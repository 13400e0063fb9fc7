// dxil-spirv aborts on this control flow if the inner `switch` stays one.
StructuredBuffer<uint> In : register(t0);    // in: 2 5
RWStructuredBuffer<uint> Out : register(u0); // out: 5

uint pick() {
    uint turn = 0;
    while (turn++ < 1) {
        switch (In[0]) {
        case 1:
            continue;
        default:
            switch (turn) {
            case 0:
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
