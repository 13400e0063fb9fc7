// An array parameter may leave its length to the caller, and a bound resource may be passed as `inout`.
RWStructuredBuffer<uint> Out : register(u0); // out: 3 60 7

uint sum(uint values[], uint count) {
    uint total = 0;
    for (uint i = 0; i < count; ++i) total += values[i];
    return total;
}

void put(inout RWStructuredBuffer<uint> buffer, uint index, uint value) { buffer[index] = value; }

struct Outer {
    uint first;
    struct { uint embedded; };
};

[numthreads(1, 1, 1)]
void main() {
    uint two[] = {1, 2}, three[] = {10, 20, 30};
    put(Out, 0, sum(two, 2));
    put(Out, 1, sum(three, 3));
    Outer outer = {6, 7};
    Out[2] = outer.embedded;
}
