// TARGET: spirv
// PUSH: 3 0.5
// SPECIALIZE: 1 = 40
// SPECIALIZE: 2 = 1
struct Pushed { uint count; float scale; };
[[vk::push_constant]] Pushed Push;
[[vk::constant_id(1)]] const int Base = 7;
[[vk::constant_id(2)]] const bool Doubles = false;
[[vk::constant_id(3)]] const double Wide = 0.25;
[[vk::constant_id(4)]] const uint64_t Large = 0x500000000;
RWStructuredBuffer<float> Out : register(u0); // out: 43.0 1.0 5.25

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Base + Push.count;
    Out[1] = Doubles ? 2 * Push.scale : Push.scale;
    Out[2] = float(Wide) + uint(Large >> 32);
}
