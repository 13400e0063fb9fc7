RWStructuredBuffer<float3> Out;

void forgets(out float x) {} // warning: `x` is never written to

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    float3 color = (1, 2, 3); // warning: gives only its last value
    int whole = 1.5;          // warning: changes 1.5 to 1
    int exact = 2.0;
    if (id = 1) {}            // warning: an assignment is used as a condition
    if ((id = 1)) {}
    id == 2;                  // warning: the result of this comparison is unused
    double precise_value = id;
    float rough = precise_value; // warning: may lose precision
    Out[0] = color;
}
