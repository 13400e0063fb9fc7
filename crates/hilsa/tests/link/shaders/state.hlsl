// The libraries share their resources. Each has its own statics, which are initialised once.
cbuffer Settings : register(b0) { uint Start; uint Step; } // in: 10 3
RWStructuredBuffer<uint> Out : register(u0);               // out: 13 16 7 11 40 19

#if LIBRARY == 0
uint next();
uint prime(uint index);
void report(uint index, uint value);

static uint counter = 5;

export uint twice(uint value) { return 2 * value; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = next();
    Out[1] = next();
    counter += 2;
    Out[2] = counter;
    Out[3] = prime(Step + 1);
    report(4, 20);
    Out[5] = next();
}
#else
uint twice(uint value);

static uint counter = Start;
static const uint Primes[] = { 2, 3, 5, 7, 11, 13 };

export uint next() { return counter += Step; }
export uint prime(uint index) { return Primes[index]; }
export void report(uint index, uint value) { Out[index] = twice(value); }
#endif
