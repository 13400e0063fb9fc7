// The arms meet where only a `break` follows, and so outside the loop as its graph has it. Each may continue instead.
StructuredBuffer<uint> In : register(t0);    // in: 1 0 2 3 5 7 1 1
RWStructuredBuffer<uint> Out : register(u0); // out: 1 5 1 5 1 5 0 0

[numthreads(4, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    uint i = id, found = 0, breaks = 0;
    [loop] do {
        if (In[i] != 0 || In[6] == 0) {
            if (In[i] == 2) {
                if (In[6] != 0) { found = In[4]; } else { found = In[5]; }
            } else {
                continue;
            }
        } else if (In[7] != 0) {
            continue;
        }
        Out[2 * id] = ++breaks;
        break;
    } while (++i < 4);
    [branch] if (found == 0) { Out[2 * id] = breaks; }
    Out[2 * id + 1] = found;
}
