// A loop whose test cannot change is only endless if it is entered.

cbuffer Limits : register(b0) { int least; }; // in: 0
RWStructuredBuffer<int> Out : register(u0);   // in: 4  out: 5

[numthreads(1, 1, 1)]
void main() {
    while (least > 0)
        Out[0] *= 2;
    ++Out[0];
}
