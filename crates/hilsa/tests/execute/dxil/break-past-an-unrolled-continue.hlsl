// Once the loop is unrolled, each `break` would pass the end of its iteration, where a `continue` arrives.
StructuredBuffer<uint> In : register(t0);    // in: 1 2 4 3 1 5 0
RWStructuredBuffer<uint> Out : register(u0); // out: 2 101 101 100 11

[numthreads(5, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Out[id] = 0;
    [unroll] for (uint i = 0; i < 3; ++i) {
        if (In[id + i] != 0) {
            [branch] if (In[id + i] == 1) {
            } else if (Out[id] < 50 && In[id + i] == 2) {
                continue;
            } else if (In[id + i] == 3) {
                Out[id] += 100;
                break;
            }
            if (In[id + i] < 4) {
            } else if (In[id + i + 1] == 0) {
                Out[id] += 10;
                break;
            }
        } else {
            break;
        }
        Out[id] += 1;
    }
}
