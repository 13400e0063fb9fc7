// Arrays of resources, and structs that hold resources, reach functions and methods as they are.
struct Source {
    int bias;
    Buffer<int> values;
    int read(uint i) { return values[i] + bias; }
};

// Buffer<int> register(t0) in: 7 8
cbuffer Constants : register(b0) { // in: 1 _*3 100
    uint One;
    Source Bound : register(t0);
};
Buffer<int> Grid[2][2] : register(t1);      // in: 1 | 2 | 3 | 4
RWStructuredBuffer<int> Out : register(u0); // out: 108 107 4 3 5

int last(Buffer<int> row[2]) { return row[One][0]; }
int first(Source source) { return source.read(0); }
int replaced(Source source) {
    source.values = Grid[1][0];
    source.bias = 2;
    return source.read(0);
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Bound.read(One);
    Out[1] = first(Bound);
    Out[2] = last(Grid[One]);
    Buffer<int> row[2] = Grid[1];
    Out[3] = row[0][0];
    Out[4] = replaced(Bound);
}
