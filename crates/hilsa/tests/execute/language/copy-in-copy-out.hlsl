// A parameter is a copy: it aliases neither a global nor another parameter, and is converted on the way back.
StructuredBuffer<int> In : register(t0);    // in: 5 1
RWStructuredBuffer<int> Out : register(u0); // in: 0*9 40  out: 5 6 5 6 2 2 6 8 7 41

static int Total;
struct Counter {
    int count;
    int addTo(inout int other) {
        other += 1;
        return count;
    }
};

int bumpAndPeek(inout int x) {
    x += 1;
    return Total;
}
void halve(inout float x) { x /= 2; }
void fill(out int2 pair) { pair = int2(7, 8); }

[numthreads(1, 1, 1)]
void main() {
    Total = In[0];
    Out[0] = bumpAndPeek(Total);
    Out[1] = Total;

    Counter counter = {In[0]};
    Out[2] = counter.addTo(counter.count);
    Out[3] = counter.count;

    int whole = In[0];
    halve(whole);
    Out[4] = whole;

    int list[3] = {In[0], In[0], In[0]}, next = In[1];
    bumpAndPeek(list[next++]);
    Out[5] = next;
    Out[6] = list[1];

    int3 lanes = 0;
    fill(lanes.zx);
    Out[7] = lanes.x;
    Out[8] = lanes.z;
    bumpAndPeek(Out[9]);
}
