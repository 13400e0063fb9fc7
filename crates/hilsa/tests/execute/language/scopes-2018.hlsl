// ARGS: -HV 2018 -Wno-for-redefinition
// Before HLSL 2021 a loop's variable outlives it, nothing short-circuits, and like structs convert.
RWStructuredBuffer<uint> Out : register(u0); // out: 3 5 2 9 4

struct First { uint value; };
struct Second { uint value; };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    for (uint i = 0; i < 3; ++i) {}
    Out[0] = i;
    for (uint i = 0; i < 5; ++i) {}
    Out[1] = i;
    uint calls = 0;
    bool both = id && ++calls;
    uint either = id ? ++calls : 0;
    Out[2] = calls;
    Out[3] = (bool2(id, 1) ? uint2(6, 9) : 0).y;
    First first = {4};
    Second second = first;
    Out[4] = second.value;
}
