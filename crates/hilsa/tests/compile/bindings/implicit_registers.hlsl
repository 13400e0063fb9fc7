// TARGET: dxil
// Explicit ranges come first; the rest take the lowest gap that holds them. Unused resources take nothing.
// DXIL: ; $Globals ... cb0     1
// DXIL: ; Block ... cb1     1
// DXIL: ; triple ... t3     3
// DXIL: ; single ... t0     1
// DXIL: ; endless ... t6unbounded
// DXIL: ; Table ... t1     1
// DXIL-NOT: ; idle
cbuffer Block { uint index; };
tbuffer Table { float entry; };
Buffer<float> idle : register(t0);
Buffer<float> triple[3];
Buffer<float> single;
Buffer<float> fixed : register(t2);
Buffer<float> endless[];
RWBuffer<float> result;
float gain;

[numthreads(1, 1, 1)]
void main() { result[0] = (triple[1][0] + single[0] + fixed[0] + endless[index][0] + entry) * gain; }
