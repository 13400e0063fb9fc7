// A `return` leaves a loop in a switch, and then the switch, each through its own end.

StructuredBuffer<uint> In : register(t0);    // in: 99 7
RWStructuredBuffer<uint> Out : register(u0); // out: 1 7 1 7

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint result = 1;
    switch (lane & 1) {
    case 1:
        for (uint i = 0; i < lane; ++i)
            if (lane == In[0])
                return;
        result = In[1];
    }
    Out[lane] = result;
}
