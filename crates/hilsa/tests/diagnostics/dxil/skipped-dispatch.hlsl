// TARGET: dxil
// ARGS: -T as_6_5
struct Payload { uint first; };

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupID) {
    if (id > 3) return;
    Payload payload = { id };
    DispatchMesh(1, 1, 1, payload); // error: every path through an amplification shader must call `DispatchMesh`
}
