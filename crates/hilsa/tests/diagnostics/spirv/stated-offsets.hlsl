// ARGS: -spirv -T cs_6_0
struct Stated {
    [[vk::offset(2)]] float odd;        // error: no multiple of 4
    [[vk::offset(12)]] float2 crossing; // error: cross a multiple of 16
    [[vk::offset(36)]] float rows[2];   // error: no multiple of 16
    [[vk::offset(128)]] float4 first;
    [[vk::offset(132)]] float inside;   // error: overlaps `first`
};
ConstantBuffer<Stated> Constants;
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = Constants.odd; }
