// TARGET: dxil
// ARGS: -T cs_6_0 -rootsig-define USUAL
// With the macro undefined, the attribute applies. The macro's root signature would not cover the buffer.
#define USUAL "SRV(t0)"
#undef USUAL
RWStructuredBuffer<uint> counts : register(u0);

[RootSignature("UAV(u0)")] [numthreads(1, 1, 1)]
void main() { counts[0] = 1; }
