// Both compilers lay out bases, bit-fields and matrices of integers alike behind a pointer.
struct Base { uint id; };
struct Cell : Base {
    uint low : 4;
    uint high : 12;
    int2x3 grid[2];
};

#if LIBRARY == 0
void update(inout Cell cell, inout int2x3 loose);

StructuredBuffer<int> In : register(t0);    // in: 1
RWStructuredBuffer<int> Out : register(u0); // out: 8 3 12 4 2 3 40

[numthreads(1, 1, 1)]
void main() {
    int2x3 loose = int2x3(1, 2, 3, 4, 5, 6) * In[0];
    Cell cell;
    cell.id = 7, cell.low = 3, cell.high = 9, cell.grid[0] = 0, cell.grid[1] = loose;
    update(cell, loose);
    Out[0] = cell.id, Out[1] = cell.low, Out[2] = cell.high, Out[3] = cell.grid[0][0][1], Out[4] = cell.grid[1][0][1];
    Out[5] = loose[0][2], Out[6] = loose[1][0];
}
#else
export void update(inout Cell cell, inout int2x3 loose) {
    cell.id++;
    cell.high += cell.low;
    cell.grid[0][0][1] = cell.grid[1][1][0];
    loose[1][0] *= 10;
}
#endif
