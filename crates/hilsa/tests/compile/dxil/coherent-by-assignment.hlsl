// TARGET: dxil
// A variable's `globallycoherent` reaches a heap resource that is assigned to it later.
// DXIL: resource: globallycoherent RWByteAddressBuffer

[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWByteAddressBuffer flags;
    flags = ResourceDescriptorHeap[3];
    flags.Store(0, 1);
}
