// TARGET: dxil
// DXIL: min16float b; ... Offset:   16
// DXIL: min16float c; ... Offset:   20
// DXIL: float d; ... Offset:   32
cbuffer Block { float a; min16float b; min16float c; float d; };
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = a + b + c + d; }
