// The attributes of a function that is not the entry point are checked too.
[numthreads(2048, 1, 1)] void wide() {}    // warning: from 1 to 1024
[RootSignature("SRV(u0)")] void bound() {} // warning: in the root signature

[numthreads(8.0, 1, 1)]
void main() {}
