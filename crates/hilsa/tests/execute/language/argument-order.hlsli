// Writes to `Out` what three calls make of arguments that change one another.

struct Counter {
    int last;
    int next() { return ++last; }
};

int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }

[numthreads(1, 1, 1)]
void main() {
    Counter counter = { 0 };
    Out[0] = digits(counter.next(), counter.next(), counter.next());
    int i = 1;
    Out[1] = mad(i++, 10, i++);
    int3 built = int3(i++, i++, i++);
    Out[2] = digits(built.x, built.y, built.z);
}
