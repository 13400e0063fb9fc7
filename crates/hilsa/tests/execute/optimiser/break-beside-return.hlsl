// One block leaves the loop by `break` or by `return`. dxil-spirv's output is invalid unless both take the loop's end.
StructuredBuffer<uint> In : register(t0);    // in: 0 1 0 2
RWStructuredBuffer<uint> Out : register(u0); // out: 1 1

[numthreads(1, 1, 1)]
void main() {
    uint turn = 0;
    do {
        if (In[0]) {
            if (In[1]) {
            } else if (In[2]) {
                continue;
            }
            if (In[3]) {
                break;
            }
            return;
        } else {
            Out[turn] = 1;
        }
    } while (++turn < In[3]);
}
