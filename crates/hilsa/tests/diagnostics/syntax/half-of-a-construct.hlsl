struct { float x; };                // error: needs a variable
string bell = "\777";               // error: must fit a byte
SamplerState plain = sampler_state; // error: expected `{`
Texture2D image : register(zs, t0); // error: is no register
[noinline, unroll] void helper() {} // error: expected `]`

[numthreads(1, 1, 1)]
void main() {}
