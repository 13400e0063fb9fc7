// ARGS: -T vs_6_0
// Only the derivative is dead, not all that its macro produces.
// DXIL: fmul
// SPIRV-NOT: OpDPdx

static const bool HAS_QUADS = false;
#define SLOPE(x) (HAS_QUADS ? ddx(x) : 3 * (x))

float4 main(float4 at : AT) : SV_Position { return SLOPE(at); }
