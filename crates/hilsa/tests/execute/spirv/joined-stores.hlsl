// Stores that fill a whole element are joined, and none overtakes another that may be to the same place.
struct Item { float weight; bool live; uint ids[2]; };
StructuredBuffer<uint> Index : register(t0);   // in: 1 1
RWStructuredBuffer<Item> Items : register(u1); // in: 0*12  out: 0.5 1 1 2  2.0 0 7 4  1.5 1 0 7

[numthreads(1, 1, 1)]
void main() {
    Item fixed = {0.5, true, 1, 2};
    Items[0] = fixed;
    Item computed = {Index[0] * 2.0, Index[0] > 1, 3, 4};
    Items[Index[0]] = computed;
    Items[Index[1]].ids[0] = 7;
    Items[2].weight = 1.5;
    Items[2].live = true;
    Items[2].ids[0] = Items[2].ids[1];
    Items[2].ids[1] = Items[1].ids[0];
}
