struct Random {
    uint state, calls;
    uint next() { return state = state * 5 + 1; }
    uint count() { return calls; }
};

static uint total;
uint add(uint amount) { return total += amount; }
uint pair(uint a, uint b) { return a * 16 + b; }
void update(inout uint target, uint value) { target += value; }

RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Random random = { 1, 0 }, other = random;
    uint i = 0;
    Out[0] = pair(random.next(), random.next()); // warning: changes `random`
    Out[1] = max(i++, i);                        // warning: changes `i`
    Out[2] = pair(total, add(1));                // warning: changes `total`
    Out[3] = pair(random.next(), other.next());
    Out[4] = pair(random.next(), random.count());
    update(i, i);
}
