// TARGET: spirv
struct Pair { Buffer<float> left, right; };
Pair pairs[];                           // error: needs a length
[[vk::binding(4294967295)]] Pair last;  // error: past the last binding
Buffer<float> grid[65536][65536];       // error: more elements than there are registers

[numthreads(1, 1, 1)]
void main() {}
