// Each wave sums its own lanes, and a barrier lets it read the other's sum.
// WAVE: 8

RWStructuredBuffer<uint> Out : register(u0); // out: 92*8 28*8

groupshared uint Sums[2];

[numthreads(16, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    uint wave = thread / WaveGetLaneCount(), sum = WaveActiveSum(thread);
    if (WaveIsFirstLane())
        Sums[wave] = sum;
    GroupMemoryBarrierWithGroupSync();
    Out[thread] = Sums[1 - wave];
}
