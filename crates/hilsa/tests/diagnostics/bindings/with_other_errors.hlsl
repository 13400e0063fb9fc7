// A fault elsewhere does not hide those of registers, and causes none.
Missing unknown : register(t0); // error: `Missing`
RWBuffer<float> wrong : register(t1); // error: needs a `u` register
Buffer<Missing> element : register(t2); // error: `Missing`

[numthreads(1, 1, 1)]
void main() { absent = 1; } // error: `absent`
