// TARGET: dxil
// ARGS: -T as_6_5
struct Nothing {};

[numthreads(1, 1, 1)]
void main() {
    Nothing nothing;
    DispatchMesh(1, 1, 1, nothing);
}
