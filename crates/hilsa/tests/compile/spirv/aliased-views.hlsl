// TARGET: spirv
// A 64-bit atomic needs a second variable at the buffer's binding.
// SPIRV: OpDecorate %bytes Aliased
// SPIRV: OpDecorate %bytes_0 Aliased
// SPIRV-NOT: OpDecorate %other Aliased

RWByteAddressBuffer bytes, other;

[numthreads(1, 1, 1)]
void main() {
    bytes.InterlockedAdd64(0, 1);
    other.Store(0, bytes.Load(0));
}
