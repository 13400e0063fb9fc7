// Sorts each group's keys in group-shared memory with a bitonic network.
// DISPATCH: 256
RWStructuredBuffer<uint> sorted : register(u0);   // out: 0 1 2 3 _*251 255 _*65280

groupshared uint keys[256];

[numthreads(128, 1, 1)]
void main(uint group : SV_GroupID, uint lane : SV_GroupIndex) {
  for (uint i = lane; i < 256; i += 128)
    keys[i] = (i * 77 + group) & 255;
  for (uint run = 2; run <= 256; run *= 2) {
    for (uint step = run / 2; step > 0; step /= 2) {
      GroupMemoryBarrierWithGroupSync();
      uint high = (lane & ~(step - 1)) << 1 | (lane & (step - 1)) | step;
      uint low = high ^ (2 * step == run ? run - 1 : step);
      uint a = keys[low], b = keys[high];
      keys[low] = min(a, b);
      keys[high] = max(a, b);
    }
  }
  GroupMemoryBarrierWithGroupSync();
  for (uint j = lane; j < 256; j += 128)
    sorted[group * 256 + j] = keys[j];
}
