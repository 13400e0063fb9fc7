// DXC keeps a matrix behind a pointer in its declared order, and hilsa by rows.
struct Frame {
    float2x3 columns;
    row_major float2x3 rows;
};

#if LIBRARY == 0
float3x2 turned(float2x3 value);
void bump(inout float2x3 columns, inout row_major float2x3 rows, uint row);
void bump_all(inout float2x3 both[2]);
void exchange(inout Frame frame);

StructuredBuffer<uint> In : register(t0);     // in: 1
RWStructuredBuffer<float> Out : register(u0); // out: 4.0 3.0  2.0 14.0 16.0 104.0 3.0  20.0 4.0 3.0  103.0 14.0 2.0 5.0

[numthreads(1, 1, 1)]
void main() {
    float2x3 value = float2x3(1, 2, 3, 4, 5, 6) * In[0];
    float3x2 other = turned(value);
    Out[0] = other[0][1], Out[1] = other[2][0];

    float2x3 columns = value;
    row_major float2x3 rows = value;
    bump(columns, rows, In[0]);
    Out[2] = columns[0][1], Out[3] = columns[1][0], Out[4] = columns[1][2], Out[5] = rows[1][0], Out[6] = rows[0][2];

    float2x3 both[2] = { value, value };
    bump_all(both);
    Out[7] = both[1][0][1], Out[8] = both[1][1][0], Out[9] = both[0][0][2];

    Frame frame = { columns, rows };
    exchange(frame);
    Out[10] = frame.columns[0][2], Out[11] = frame.rows[1][0], Out[12] = frame.rows[0][1], Out[13] = frame.columns[1][1];
}
#else
export float3x2 turned(float2x3 value) { return transpose(value); }

export void bump(inout float2x3 columns, inout row_major float2x3 rows, uint row) {
    columns[row] += 10;
    rows[row][0] += 100;
}

export void bump_all(inout float2x3 both[2]) { both[1][0][1] *= 10; }

export void exchange(inout Frame frame) {
    float2x3 kept = frame.columns;
    frame.columns = frame.rows;
    frame.columns[0][2] += 100;
    frame.rows = kept;
}
#endif
