// ARGS: -Wno-error=layout-differs-from-dxc
struct Sources { Buffer<uint> values; };
struct Item { uint before; Sources sources; uint after; };
cbuffer Items : register(b0) { Item item; uint last; }; // in: 1 2 3 4 5 6 7 8
RWStructuredBuffer<uint> Out : register(u1);            // out: 1 2 3

[numthreads(1, 1, 1)]
void main() {
    Out[0] = item.before;
    Out[1] = item.after;
    Out[2] = last;
}
