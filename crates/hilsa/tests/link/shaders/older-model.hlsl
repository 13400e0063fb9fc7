// A library has operations on raw buffers, 64-bit ones too, that the linked shader's model lacks.
// ARGS: -T cs_6_0
// ARGS: -T cs_6_2
struct Item {
    uint tag;
    uint spare;
    uint64_t3 wide;
};

StructuredBuffer<Item> In : register(t0);    // in: 7 0 b64 1 0x100000002 0x300000000
RWStructuredBuffer<Item> Out : register(u0); // out: 8 0 b64 0x600000000 0x200000004 2
RWByteAddressBuffer Bytes : register(u1);    // in: b64 1.5 2.5 4.0  out: b64 4.0 1.5 2.5

#if LIBRARY == 0
uint factor();

[numthreads(1, 1, 1)]
void main() {
    Item item = In[0];
    item.tag++;
    item.wide = item.wide.zyx * factor();
    Out[0] = item;
    Bytes.Store(0, Bytes.Load<double3>(0).zxy);
}
#else
export uint factor() { return 2; }
#endif
