// TARGET: dxil
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
    if (Out[0] > 0)
        for (int i = 0;; ++i) {} // error: never ends
    Out[1] = 1;
}
