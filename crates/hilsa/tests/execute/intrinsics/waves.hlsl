// Reductions, scans and reads across the four active lanes of a wave.

RWStructuredBuffer<uint4> Out : register(u0);
// out: 10 24 1 4   0 7 4 2   1 0 0xC 1   6 6 1 0   3 1 20 10

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint x = lane + 1;
    uint4 numbers = uint4(WaveActiveSum(x), WaveActiveProduct(x), WaveActiveMin(x), WaveActiveMax(x));
    uint4 bits = uint4(WaveActiveBitAnd(x), WaveActiveBitOr(x), WaveActiveBitXor(x), WaveActiveCountBits(x > 2));
    uint4 votes = uint4(WaveActiveAnyTrue(x > 2), WaveActiveAllTrue(x > 2), WaveActiveBallot(x > 2).x, WaveActiveAllEqual(x > 0));
    uint4 scans = uint4(WavePrefixSum(x), WavePrefixProduct(x), WavePrefixCountBits(x > 2), WaveIsFirstLane());
    float2x2 sums = WaveActiveSum(float2x2(x, 0, 2 * x, 0));
    uint4 reads = uint4(WaveReadLaneAt(x, 2), WaveReadLaneFirst(x), sums._21, sums._11);
    if (lane == 3) {
        Out[0] = numbers;
        Out[1] = bits;
        Out[2] = votes;
        Out[3] = scans;
        Out[4] = reads;
    }
}
