// ARGS: -Whlsl-implicit-binding
Buffer<float> bound : register(t0);
Buffer<float> spaced : register(space1); // warning: `spaced` has no register
cbuffer Block { float value; }; // warning: `Block` has no register

[numthreads(1, 1, 1)]
void main() {}
