// The initializer of a static that nothing reads still runs, however deep its effect lies.
RWStructuredBuffer<int> Out : register(u0); // out: 7 2 1 1

static int Count;
struct Tally {
    int total;
    int add() { return ++total; }
};
static Tally Tallied;

int write() { Out[0] = 7; return 0; }
int writeDeeper() { return write() + 1; }
int raise(inout int value) { return value += 2; }
int countCalls() {
    static int calls;
    return calls++;
}

static int ToBuffer = writeDeeper();
static int ToArgument = raise(Count);
static int ToObject = Tallied.add();
static int ToLocalStatic = countCalls();

[numthreads(1, 1, 1)]
void main() {
    Out[1] = Count;
    Out[2] = Tallied.total;
    Out[3] = countCalls();
}
