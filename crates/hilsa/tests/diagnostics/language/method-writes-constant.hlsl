struct Gauge {
    int level;
    void raise() { level += 1; } // error: read-only buffer
};
StructuredBuffer<Gauge> Gauges;

[numthreads(1, 1, 1)]
void main() { Gauges[0].raise(); }
