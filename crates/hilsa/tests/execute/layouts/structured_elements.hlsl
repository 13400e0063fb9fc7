// Elements are laid out as in C: a base first, 64-bit values aligned, bit-fields sharing a unit.
struct Header { uint id; };
struct Item : Header { uint low : 4; uint high : 28; bool live; uint64_t wide; uint tail; };

StructuredBuffer<Item> In : register(t0); // in: 0*8  7 0x35 9 _ 1 2 11 _
RWStructuredBuffer<uint> Out : register(u1); // out: 7 5 3 1 2 11

[numthreads(1, 1, 1)]
void main() {
    Item item = In[1];
    Out[0] = item.id;
    Out[1] = item.low;
    Out[2] = item.high;
    Out[3] = item.live;
    Out[4] = uint(item.wide >> 32);
    Out[5] = item.tail;
}
