// TARGET: dxil
// Only resources that are used can clash.
Buffer<float> range[4] : register(t1);
Buffer<float> inside : register(t3); // error: `inside` overlaps `range` at register t3
Buffer<float> idle : register(t2);
RWBuffer<float> everything[] : register(u0);
RWBuffer<float> homeless; // error: no `u` register is left

[numthreads(1, 1, 1)]
void main() { everything[0][0] = homeless[0] = range[0][0] + inside[0]; }
