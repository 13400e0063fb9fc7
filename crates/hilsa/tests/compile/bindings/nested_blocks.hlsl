// TARGET: dxil
// A block inside another is a buffer of its own, bound before the outer one.
// DXIL: ; Outer ... cb1     1
// DXIL: ; Inner ... cb0     1
// DXIL: float last; ... Offset:    4
cbuffer Outer {
    float first;
    cbuffer Inner { float nested; }
    float last;
}
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = first + nested + last; }
