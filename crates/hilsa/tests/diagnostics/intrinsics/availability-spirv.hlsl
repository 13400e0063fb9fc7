// SPIR-V has no shader models, so a late intrinsic only warns.
// ARGS: -T cs_6_0 -spirv

RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = dot4add_u8packed(Out[1], Out[2], 0); // warning: needs shader model 6.4
}
