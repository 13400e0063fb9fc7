// Rules that rest on known bits, and switches that become selects, on values that only the device knows.
Buffer<uint> In : register(t0);      // in: 0x12345678 0xFFFFFFF9 2
RWBuffer<uint> Out : register(u0);   // out: 0x1E6A2C48 0xFFFFFFFF 0xFFFFFFFD 62 0xFFFFFFFF 0x12345670 11 30 2 0 16

uint reversed(uint x) {
  x = x << 16 | x >> 16;
  x = (x & 0x00FF00FF) << 8 | (x & 0xFF00FF00) >> 8;
  x = (x & 0x0F0F0F0F) << 4 | (x & 0xF0F0F0F0) >> 4;
  x = (x & 0x33333333) << 2 | (x & 0xCCCCCCCC) >> 2;
  return (x & 0x55555555) << 1 | (x & 0xAAAAAAAA) >> 1;
}

uint pick(uint key, uint other) {
  uint picked = other;
  switch (key) {
    case 0: case 2: picked = other + 10; break;
    case 3: picked = 30; break;
  }
  return picked;
}

[numthreads(1, 1, 1)]
void main() {
  int negative = In[1];
  Out[0] = reversed(In[0]);
  Out[1] = negative / 4;
  Out[2] = negative % 4;
  Out[3] = (negative & 255) / 4;
  Out[4] = (negative & int(0xF0000000)) >> 28;
  Out[5] = (In[0] | 8) ^ 8;
  Out[6] = pick(In[2], 1);
  Out[7] = pick(In[2] + 1, 1);
  Out[8] = pick(In[2] + 2, 2);
  Out[9] = (In[1] | 0x80000000) + 7;
  uint power = 2;
  [unroll] for (uint i = 0; i < (In[2] & 3); ++i)
    power *= power;
  Out[10] = power;
}
