RWStructuredBuffer<int> Out : register(u0); // out: 11 -3 4 1 14

struct Pair {
    int2 both;
    Pair operator+(Pair other) { Pair sum = {both + other.both}; return sum; }
    Pair operator-() { Pair negated = {-both}; return negated; }
    int operator[](uint index) { return both[index]; }
    bool operator<(Pair other) { return both.x < other.both.x; }
    template <typename T> T operator()(T scale) { return scale * (both.x + both.y); }
};

[numthreads(1, 1, 1)]
void main() {
    Pair small = {3, 4}, large = {8, 9};
    Out[0] = (small + large).both.x;
    Out[1] = (-small)[0];
    Out[2] = small[1];
    Out[3] = small < large;
    Out[4] = small(2);
}
