// Ways into one block that carry different values: shared labels, empty arms and several ways round a loop.
StructuredBuffer<int> In : register(t0);    // in: 0 1 2 3 9
RWStructuredBuffer<int> Out : register(u0); // out: 10 20 20 33 40  0 1 1 5 21

[numthreads(5, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    int x = In[id], picked = 40;
    switch (x) {
        case 0: picked = 10; break;
        case 1: case 2: picked = 20; break;
        case 3: picked = 30 + x; break;
    }
    Out[id] = picked;

    int i = 0, sum = 0;
    while (i < x) {
        [branch] if (i % 2) { i++; continue; }
        [branch] if (i > 6) { sum += 5; break; }
        sum += ++i;
        sum += i == 3;
    }
    Out[5 + id] = sum - (x == 9);
}
