// TARGET: dxil
// ARGS: -enable-16bit-types
// As in DXC, each lane of a matrix's last vector counts as four bytes.
// DXIL: half after; ... Offset:   24
cbuffer Block { half2x2 turn; half after; };
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = turn[1][1] + after; }
