// A test limits an integer only on the paths that pass it, and a signed one only once it cannot be negative.
StructuredBuffer<uint> In : register(t0); // in: 2 5 70 0xFFFFFFFF
RWStructuredBuffer<uint4> Out : register(u0);
// out: 2 2 0x40 2   101 1 0xA0 5   102 2 0x62 0   103 0xFFFFFFFF 0xFF 0

uint reversed_byte(uint x) {
  x = (x & 0x0F) << 4 | (x & 0xF0) >> 4;
  x = (x & 0x33) << 2 | (x & 0xCC) >> 2;
  return (x & 0x55) << 1 | (x & 0xAA) >> 1;
}

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
  uint x = In[id];
  uint4 results = 0;
  if (x >= 4)
    results.x = 100;
  results.x += x & 3;
  if (int(x) < 100)
    results.y = int(x) % 4;
  results.z = reversed_byte(x);
  for (uint once = id; once < 2; once += 4)
    for (uint i = 0; i < x; ++i)
      ++results.w;
  Out[id] = results;
}
