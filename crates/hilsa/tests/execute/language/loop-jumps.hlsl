// `continue` runs the step of a `for` and the test of a `do`, also from inside a switch; `break` leaves the innermost.
StructuredBuffer<uint> In : register(t0);    // in: 6
RWStructuredBuffer<uint> Out : register(u0); // out: 135 3 12 402

uint search(uint limit) {
    for (uint row = 0; row < 10; ++row)
        for (uint column = 0; column < row; ++column)
            if (row * column > limit)
                return row * 100 + column;
    return 0;
}

[numthreads(1, 1, 1)]
void main() {
    uint odd = 0;
    for (uint i = 0; i < In[0]; ++i) {
        switch (i % 2) {
        case 0: continue;
        default: break;
        }
        odd = odd * 10 + i;
    }
    Out[0] = odd;

    uint tests = 0;
    do {
        if (In[0] > 0) continue;
        tests = 100;
    } while (++tests < 3);
    Out[1] = tests;

    uint inner = 0;
    for (uint j = 0; j < In[0]; ++j)
        while (true) {
            inner += 2;
            break;
        }
    Out[2] = inner;
    Out[3] = search(In[0]);
}
