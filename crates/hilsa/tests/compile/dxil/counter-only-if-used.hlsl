// TARGET: dxil
// DXIL-NOT: r/w+cnt
AppendStructuredBuffer<float> queue;
RWBuffer<uint> sizes;

[numthreads(1, 1, 1)]
void main() { queue.GetDimensions(sizes[0], sizes[1]); }
