// ARGS: -T cs_6_0
struct Scene { uint count; uint4 lights[0]; };
ConstantBuffer<Scene> Current;
Buffer<uint> None[0];
RWStructuredBuffer<uint> Data;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Scene copy = Current;
    Data[0] = copy.lights[id].y; // error: an array of length 0
    Data[1] = None[id][0]; // error: an array of length 0
    copy.lights[id].xy += 1; // error: an array of length 0
}
