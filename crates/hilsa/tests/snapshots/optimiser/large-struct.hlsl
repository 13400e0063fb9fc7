// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// A struct that is passed about by value is never copied: only the part that is used gets loaded.
struct Scene { uint count; uint4 lights[1000]; };
ConstantBuffer<Scene> Current;
RWStructuredBuffer<uint> Data;

Scene scene() { return Current; }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Scene copy = scene();
    Data[0] = copy.lights[id].y;
}
