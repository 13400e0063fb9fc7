// What a method computes into a `precise` object is precise.
// DXIL: fmul float
// DXIL-NOT: fmul fast
// SPIRV: NoContraction

struct Sum {
    float total;
    void add(float a, float b) { total += a * b; }
};

RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() {
    precise Sum sum = { Out[0] };
    sum.add(Out[1], Out[2]);
    Out[3] = sum.total;
}
