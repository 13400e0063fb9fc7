// ARGS: -fvk-auto-shift-bindings
// A global patch is an array in `$Globals`.
// cbuffer register(b0) in: 1 0 0 0 2 0 0 0
OutputPatch<int, 2> corners;
RWStructuredBuffer<int> Out : register(u0); // out: 12

[numthreads(1, 1, 1)]
void main() { Out[0] = 10 * corners[0] + corners[1]; }
