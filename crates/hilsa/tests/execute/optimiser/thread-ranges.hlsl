// `numthreads` bounds a thread's place in its group, which gives a count to the loops that start there.
// DXIL-NOT: phi i32
// SPIRV-NOT: OpLoopMerge
RWStructuredBuffer<uint> Out : register(u0); // out: 0 1 4 9 16 25 36 49 64 81 100 121 144 169 1 1 1 1 0 0 7 7 7 9 9 9 5 6 8 9 11 12

groupshared uint squares[14];

[numthreads(3, 2, 1)]
void main(uint index : SV_GroupIndex, uint3 place : SV_GroupThreadID) {
    for (uint i = index; i < 14; i += 6) { squares[i] = i * i; }
    GroupMemoryBarrierWithGroupSync();
    Out[8 + index] = squares[8 + index];
    for (int k = index; k <= 7; k += 6) { Out[k] = squares[k]; }
    Out[14 + index] = index < 4 && index <= 5 && place.x < 3 && place.z == 0;
    Out[20 + index] = place.y < 1 ? 7 : 9;
    Out[26 + index] = index + 5 + index / 2;
}
