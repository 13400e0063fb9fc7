// ARGS: -HV 202x
// `select` evaluates both values, and with a scalar condition takes any type.

struct Pair { int first, second; };

StructuredBuffer<int> In : register(t0);    // in: 1
RWStructuredBuffer<int> Out : register(u0); // out: 3 4 2 10 21

[numthreads(1, 1, 1)]
void main() {
    Pair low = { 1, 2 }, high = { 3, 4 };
    Pair chosen = select(In[0] == 0, low, high);
    Out[0] = chosen.first;
    Out[1] = chosen.second;

    int count = 0;
    int2 lanes = select(bool2(In[0], !In[0]), 10 + count++, 20 + count++);
    Out[2] = count;
    Out[3] = lanes.x;
    Out[4] = lanes.y;
}
