// TARGET: dxil
// A range that is at fault still holds its registers against later ones.
Buffer<float> low[4] : register(t0);
Buffer<float> middle[4] : register(t3); // error: `middle` overlaps `low` at register t3
Buffer<float> high : register(t6);      // error: `high` overlaps `middle` at register t6
Buffer<float> first : register(t0);     // error: `first` overlaps `low` at register t0
RWBuffer<float> sum;

[numthreads(1, 1, 1)]
void main() { sum[0] = low[0][0] + middle[0][0] + high[0] + first[0]; }
