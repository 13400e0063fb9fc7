// Chains of `else if` and `?:` that are too long to nest still take the first arm that applies, and test no later one.
RWStructuredBuffer<uint2> Out : register(u0); // out: 0 1  20 21  39 40  99 40  0 1  20 21  39 40  99 40

static uint Tests;
bool reaches(uint x, uint bound) {
    ++Tests;
    return x <= bound;
}

#define TEN(ARM, n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4) ARM(n + 5) ARM(n + 6) ARM(n + 7) ARM(n + 8) ARM(n + 9)
#define FORTY(ARM) TEN(ARM, 0) TEN(ARM, 10) TEN(ARM, 20) TEN(ARM, 30)
#define STATEMENT(n) if (reaches(x, n)) found = n; else
#define OPERAND(n) reaches(x, n) ? n :

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint x = uint4(0, 20, 39, 40)[id], found;
    FORTY(STATEMENT) found = 99;
    Out[id] = uint2(found, Tests);
    Tests = 0;
    found = FORTY(OPERAND) 99;
    Out[id + 4] = uint2(found, Tests);
}
