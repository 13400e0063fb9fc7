float gain;
StructuredBuffer<float> weights;
static const int fixed = 1;
struct Tally {
    int count;
    void bump() const { count++; } // error: the object of a `const` method
};
void give(out float x) { x = 1; }

[numthreads(1, 1, 1)]
void main() {
    float2 v = 0;
    gain = 1;       // error: which the host provides
    weights[0] = 1; // error: a read-only resource
    fixed = 2;      // error: a constant
    v.xx = 1;       // error: repeats a component
    (v + v).x = 1;  // error: a temporary value
    give(v.x + 1);  // error: no matching function
    give(v);        // error: no matching function
}
