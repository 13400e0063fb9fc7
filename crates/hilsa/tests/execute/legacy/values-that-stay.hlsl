// Neither an `out` parameter that is not written nor a declaration in a loop forgets the value.

bool half_of(int whole, out int result) {
    if (whole % 2 != 0)
        return false;
    result = whole / 2;
    return true;
}

void set_green(out int3 colour) { colour.g = 9; }

StructuredBuffer<int> In : register(t0);    // in: 7 3
RWStructuredBuffer<int> Out : register(u0); // out: 5  1 9 3  7 7 7

[numthreads(1, 1, 1)]
void main() {
    Out[0] = 5;
    half_of(In[0], Out[0]);
    int3 colour = int3(1, 2, 3);
    set_green(colour);
    Out[1] = colour.r;
    Out[2] = colour.g;
    Out[3] = colour.b;
    for (int i = 0; i < In[1]; ++i) {
        int first, seed = In[0];
        if (i == 0)
            first = seed + i;
        Out[4 + i] = first;
    }
}
