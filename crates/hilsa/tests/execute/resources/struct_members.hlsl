// Each resource in an instance is bound on its own, depth first with the base before the fields.
// StructuredBuffer<int> register(t1) in: 1
// StructuredBuffer<int> register(t2) in: 20
// StructuredBuffer<int> register(t3) in: 300
// StructuredBuffer<int> register(t4) in: 4000
struct Source {
    StructuredBuffer<int> values;
    int first() { return values[0]; }
};
struct Mixer : Source { Source extra[2]; StructuredBuffer<int> last; };

Mixer mixer : register(t1);
RWStructuredBuffer<int> Out : register(u0); // out: 1 20 300 4000 320

int both(Source pair[2]) { return pair[0].first() + pair[1].first(); }

[numthreads(1, 1, 1)]
void main() {
    Mixer copy = mixer;
    Out[0] = mixer.first();
    Out[1] = copy.extra[0].first();
    Out[2] = mixer.extra[1].values[0];
    Out[3] = copy.last[0];
    Out[4] = both(mixer.extra);
}
