// A value leaves a loop that also has a `return`, and goes on to a phi. Unless the `return` takes the loop's end,
// dxil-spirv gives that phi another of its inputs, or aborts.
StructuredBuffer<uint> In : register(t0);    // in: 0 4 7
RWStructuredBuffer<uint> Out : register(u0); // out: 22 23 22 7 6

#define LOOP                       \
    uint value = In[2], turn = 0;  \
    do {                           \
        if (In[0]) return 3;       \
        Out[3] = value;            \
        value = value * 3 + 1;     \
    } while (++turn < In[1] - 3);

uint past_a_return() {
    LOOP
    if (In[1] != 4) return 5;
    Out[4] = 6;
    return value;
}

uint through_a_branch() {
    LOOP
    uint chosen = 5;
    if (In[1] == 4) {
        Out[4] = 6;
        chosen = value;
    }
    return chosen + 1;
}

uint past_a_switch() {
    LOOP
    switch (In[1]) {
    default:
        return 5;
    case 3:
    case 4:
        break;
    }
    return value;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = past_a_return();
    Out[1] = through_a_branch();
    Out[2] = past_a_switch();
}
