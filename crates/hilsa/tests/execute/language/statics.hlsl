// Statics start in declaration order, at zero unless told otherwise. A static local starts when control first gets there.
StructuredBuffer<int> In : register(t0);    // in: 4
RWStructuredBuffer<int> Out : register(u0); // out: 0 4 41 3 11 12 30

static int Tickets;
int take() { return ++Tickets; }

static int Untouched;
static const int First = In[0];
static int Second = First * 10 + take();
static int NeverRead = take();
static const int Table[] = {10, 20, 30};

int countFrom(int start) {
    static int count = start;
    return ++count;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Untouched;
    Out[1] = First;
    Out[2] = Second;
    Out[3] = take();
    Out[4] = countFrom(10);
    Out[5] = countFrom(50);
    Out[6] = Table[First / 2];
}
