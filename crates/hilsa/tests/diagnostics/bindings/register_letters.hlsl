struct Pair { Buffer<float> values; };

RWBuffer<float> wrong : register(t0); // error: needs a `u` register
Texture2D legacy : register(s1); // warning: needs a `t` register
Buffer<float> twice : register(t2) : register(t3); // error: two different
Buffer<float> again : register(t4) : register(t4); // warning: twice
float number : register(u5); // error: is a constant
float spaced : register(c1, space1); // error: cannot have a space
bool flag : register(b3); // warning: obsolete
SamplerState bare : register(s); // warning: write `s0`
Pair pair : register(s0); // warning: no member that takes
static float hidden : register(c0); // warning: no effect
Buffer<float> many[4] : register(t4294967294); // error: runs past the last register

cbuffer Block {
    float inner : register(c2); // warning: ignored inside a buffer block; use `packoffset(c2)`
};

[numthreads(1, 1, 1)]
void main() {}
