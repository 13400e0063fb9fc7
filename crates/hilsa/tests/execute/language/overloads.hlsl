// The cheapest conversions win: a splat, then a promotion, a change of sign, a cast, and a truncation last.
RWStructuredBuffer<uint> Out : register(u0); // out: 1 2 4 5 8 10 12 13 20

uint kind(int x) { return 1; }
uint kind(float x) { return 2; }
uint shape(float x) { return 3; }
uint shape(int3 x) { return 4; }
uint widen(uint64_t x) { return 5; }
uint widen(int64_t x) { return 6; }
uint widen(float x) { return 7; }

struct Base { uint id; };
struct Middle : Base {};
struct Leaf : Middle {};
uint nearest(Middle x) { return 8; }
uint nearest(Base x) { return 9; }

template <typename T> uint generic(T x) { return 10; }
template <typename T, int N> uint generic(vector<T, N> x) { return 10 + N; }

namespace far {
struct Key { uint id; };
uint open(Key key, uint extra = 7) { return key.id + extra; }
}

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = kind(id);
    Out[1] = kind(1.0);
    Out[2] = shape(float3(id, 0, 0));
    Out[3] = widen(id);
    Out[4] = nearest((Leaf)0);
    Out[5] = generic(id);
    Out[6] = generic(id.xx);
    Out[7] = generic(id.xxx);
    far::Key key = {13};
    Out[8] = open(key);
}
