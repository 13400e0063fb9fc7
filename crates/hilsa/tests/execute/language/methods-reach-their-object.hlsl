// `this` is the caller's own object, wherever that lies.
struct Gauge {
    int level;
    int steps[2];
    int read(uint i) { return level + steps[i]; }
    void raise(int by) { level += by; }
};
struct Dial : Gauge {
    int scale;
    void turn() { raise(scale); }
};

cbuffer Constants : register(b0) { // in: 100 _*3 1 _*3 2 _*3 1
    Gauge Fixed;
    uint4 One;
};
RWStructuredBuffer<Gauge> Gauges : register(u1); // in: 10 1 2  out: 15 1 2
RWStructuredBuffer<int> Out : register(u0);      // out: 102 3 4 9 8
static Gauge Kept;
groupshared Gauge Shared;

Gauge make(int level) { return (Gauge)level; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Fixed.read(One.x);
    Kept.raise(3);
    Out[1] = Kept.read(One.x);
    Shared = (Gauge)0;
    Shared.raise(4);
    Out[2] = Shared.level;
    Gauges[0].raise(5);
    Dial dial = {2, 0, 0, 7};
    dial.turn();
    Out[3] = dial.level;
    Out[4] = make(4).read(One.x);
}
