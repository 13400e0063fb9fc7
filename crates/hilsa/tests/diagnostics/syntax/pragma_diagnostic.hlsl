// A pragma governs the warnings of every phase, by their place in the source.
RWStructuredBuffer<float2> Out;
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  float3 wide = id;
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
  Out[0] = wide;
#pragma dxc diagnostic error "-Wconversion"
  Out[1] = wide; // error: truncat
#pragma dxc diagnostic pop
  Out[2] = wide; // warning: truncat
}
