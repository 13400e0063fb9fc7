// ARGS: -HV 202x

cbuffer Limits : register(b0) { int count; }; // in: 5
RWStructuredBuffer<int> Out : register(u0);   // out: 5

[numthreads(1, 1, 1)]
void main() {
    [unroll(2)] for (int i = 0; i < count; ++i) Out[0] = i + 1;
}
