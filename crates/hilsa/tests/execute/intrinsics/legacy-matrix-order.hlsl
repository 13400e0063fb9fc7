// The legacy order puts the matrices of byte-address buffers row by row.
// ARGS: -fspv-use-legacy-buffer-matrix-order

ByteAddressBuffer In : register(t0);    // in: 1 2 3 4 5 6
RWByteAddressBuffer Out : register(u0); // out: 1 4 2 5 3 6

[numthreads(1, 1, 1)]
void main() {
    Out.Store(0, transpose(In.Load<int2x3>(0)));
}
