// Arrays that are indexed at run time: of structs, with lanes picked at run time, constant and shared.
StructuredBuffer<uint> In : register(t0);   // in: 1 2 0
RWStructuredBuffer<int> Out : register(u0); // out: 50 7 1 99 23 6 41

struct Item { int2 pair; bool flag; int rest[2]; };
static const Item items[3] = { { 1, 2, false, 3, 4 }, { 5, 50, true, 6, 7 }, { 8, 9, true, 10, 11 } };
groupshared int3 cells[2][2];

[numthreads(1, 1, 1)]
void main() {
    uint one = In[0], two = In[1], zero = In[2];
    Out[0] = items[one].pair.y;
    Out[1] = items[one].rest[one];
    Out[2] = items[two].flag;

    int3 local[2] = { 11, 12, 13, 21, 22, 23 };
    local[zero][two] = 99;
    Out[3] = local[0].z;
    Out[4] = local[one][two];

    cells[one][zero] = int3(4, 5, 6);
    cells[zero][one] = int3(40, 0, 42);
    cells[zero][one][one] = 41;
    Out[5] = cells[1][0][two];
    Out[6] = cells[0][1].y;
}
