// ARGS: -T cs_6_0
// The overload of one call is not that of the next if a literal's value, or a later argument, decides.

StructuredBuffer<int> In : register(t0);     // in: -3 5
RWStructuredBuffer<int> Out : register(u0);  // out: 1 -1  1 2  -3 5

[numthreads(1, 1, 1)]
void main() {
  Out[0] = sign(1);
  Out[1] = sign(-1);
  Out[2] = countbits(1);
  Out[3] = countbits(0x100000001);
  Out[4] = min(In[0], In[1]);
  Out[5] = min(In[0], (uint)In[1]);
}
