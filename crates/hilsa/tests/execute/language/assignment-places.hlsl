// Assignments, prefix increments and some casts are places.
RWStructuredBuffer<int> Out : register(u0); // out: 3 20 7 8 3 5 2

void twice(inout int x) { x *= 2; }

[numthreads(1, 1, 1)]
void main() {
    int a = 1;
    ++(++a);
    Out[0] = a;
    twice(a += 7);
    Out[1] = a;
    int3 v = int3(1, 2, 3);
    (int2)v = int2(7, 8);
    Out[2] = v.x;
    Out[3] = v.y;
    Out[4] = v.z;
    int scaled = 10;
    scaled *= 0.5;
    Out[5] = scaled;
    enum Flags { ONE = 1, TWO = ONE << 1 };
    Flags flags = ONE | TWO;
    flags &= TWO;
    Out[6] = flags;
}
