// A `const` field, a `const` struct that a method changes, a system value named twice, and names that other
// compilers have: Clang's for an intrinsic, and a 16-bit one without 16-bit types.
struct Walk { const uint limit; uint steps; };
struct Walker { void step(inout Walk walk) { walk.steps++; } };
RWBuffer<int> Out : register(u0); // out: 7 3 1 2 4 -2

[numthreads(2, 1, 1)]
void main(uint3 thread : SV_GroupThreadID, uint2 same : SV_GroupThreadID) {
    const Walk walk = {7, 2};
    Walker walker;
    walker.step(walk);
    Out[0] = walk.limit;
    Out[1] = walk.steps;
    Out[2 + thread.x] = same.x + 1;
    Out[4] = __builtin_elementwise_popcount(15u);
    Out[5] = unpack_s8s16(0xFE00u).y;
}
