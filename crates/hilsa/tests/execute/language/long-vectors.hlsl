// ARGS: -T cs_6_9
// TARGET: spirv
typedef vector<int, 6> Six;
struct Item { Six numbers; vector<bool, 5> flags; };

ByteAddressBuffer Bytes : register(t0);      // in: 2 1 2 3 4 5 6
StructuredBuffer<Item> Items : register(t1); // in: 10 20 30 40 50 60 0 0 0 1 0
RWStructuredBuffer<Six> Out : register(u0);  // out: 12 24 36 48 60 72  1 2 99 4 5 6  4 8 12 16 20 24  3 91 1 0 30 7  2 3 4 5 6 0
groupshared Six common[2];

void twice(inout Six value) { value += value; }

[numthreads(1, 1, 1)]
void main() {
    uint two = Bytes.Load(0);
    Six counting = Bytes.Load<Six>(4);
    Out[0] = counting * 2 + Items[0].numbers;

    common[two - 1] = counting;
    common[1][two] = 99;
    Out[1] = common[two / 2];

    Six grown = counting;
    for (uint round = 0; round < two; round++) twice(grown);
    Out[2] = grown;

    Six changed = counting;
    changed[two + 3] = 7;
    Out[3] = Six(counting[two], dot(counting, counting), any(Items[0].flags), all(Items[0].flags), Items[0].numbers[two], changed[5]);
    Out[4] = select(counting < 6, counting + 1, 0);
}
