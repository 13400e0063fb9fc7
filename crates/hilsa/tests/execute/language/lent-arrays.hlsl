// A long global array is handed to a callee that cannot name it, and copied for one that can.
RWStructuredBuffer<uint> Out : register(u0); // out: 7 6 5 4 3 2 1 0  0 9

groupshared uint Tile[32];
static uint Table[32];

void put(inout uint list[32], uint at, uint value) { list[at] = value; }

uint mirror(inout uint list[32], uint id) {
    put(list, id, id);
    GroupMemoryBarrierWithGroupSync();
    return list[7 - id];
}

uint peek(uint at) { return Table[at]; }

uint putAndPeek(inout uint list[32], uint at) {
    put(list, at, 9);
    return peek(at);
}

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[id] = mirror(Tile, id);
    Out[8] = putAndPeek(Table, id);
    Out[9] = Table[id];
}
