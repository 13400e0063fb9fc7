// TARGET: dxil
struct Big { float values[513]; };
cbuffer Huge { float4 rows[4097]; }; // error: takes 65552 bytes
RWStructuredBuffer<Big> bigs; // error: takes 2052 bytes

[numthreads(1, 1, 1)]
void main() { bigs[0].values[0] = rows[0].x; }
