// A large array keeps the value that it had when it was copied, whatever happens to its source afterwards.
struct Row { uint cells[40]; };
RWStructuredBuffer<Row> Rows : register(u0); // in: 1*40 2*40  out: 2*40 1*39 7
RWStructuredBuffer<uint> Out : register(u1); // out: 1 2 40 7

Row either(bool first) {
    if (first) return Rows[0];
    return Rows[1];
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Row first = Rows[0], second = either(zero != 0);
    Rows[0] = second;
    Rows[1] = first;
    Out[0] = first.cells[zero + 3];
    Out[1] = second.cells[zero + 39];

    Row before = Rows[1];
    uint sum = 0;
    for (uint i = 0; i < 40 + zero; ++i) {
        sum += before.cells[i];
        Rows[1].cells[39] = 7;
    }
    Out[2] = sum;
    Out[3] = Rows[1].cells[39];
}
