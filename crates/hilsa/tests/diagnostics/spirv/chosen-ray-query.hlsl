// ARGS: -spirv -T cs_6_5 -fspv-target-env=vulkan1.2
RWBuffer<uint> Out;

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    RayQuery<RAY_FLAG_NONE> queries[2];
    Out[0] = queries[lane].Proceed(); // error: must always be the same ray query
}
