// TARGET: dxil
// ARGS: -flegacy-resource-reservation -auto-binding-space 0
// DXIL: ; result ... u1     1
RWBuffer<float> idle : register(u0);
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = 1; }
