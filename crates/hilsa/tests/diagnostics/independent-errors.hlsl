// Each mistake is reported once, and none hides the next.

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    uint first = missing + 1; // error: missing
    Out[0] = first;
    Out[1] = absent(first); // error: absent
}
