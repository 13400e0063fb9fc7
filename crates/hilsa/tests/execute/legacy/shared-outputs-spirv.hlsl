// TARGET: spirv
// The callee works on the shared variable itself, so threads do not undo one another's writes.

groupshared uint4 votes;

void vote(inout uint4 all, uint thread) { InterlockedAdd(votes.x, 1); }

RWStructuredBuffer<uint> Out : register(u0); // out: 4*4

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    votes = 0;
    GroupMemoryBarrierWithGroupSync();
    vote(votes, thread);
    GroupMemoryBarrierWithGroupSync();
    Out[thread] = votes.x;
}
