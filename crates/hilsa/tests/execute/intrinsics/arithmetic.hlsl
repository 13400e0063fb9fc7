// Rounding, limiting and blending, on values that are known only at run time.

StructuredBuffer<float4> In : register(t0); // in: -2.5 -0.25 0.5 3.75
RWStructuredBuffer<float4> Out : register(u0);
// out: 2.5 0.25 0.5 3.75      -1.0 -1.0 1.0 1.0      -3.0 -1.0 0.0 3.0     -2.0 -0.0 1.0 4.0
// out: -2.0 -0.0 0.0 4.0      -2.0 -0.0 0.0 3.0      0.5 0.75 0.5 0.75     0.0 0.0 0.5 1.0
// out: -1.0 -0.25 0.5 2.0     ~-0.5 ~-0.25 ~0.5 ~0.75   -4.0 0.5 2.0 8.5   0.0 0.0 1.0 1.0
// out: -8.0 1.0 4.0 17.0      0.0 0.0 0.5 1.0        ~-0.4 ~-4.0 ~2.0 ~0.26667
// out: -0.5 -0.25 0.5 0.75    -2.0 -0.0 0.0 3.0

[numthreads(1, 1, 1)]
void main() {
    float4 x = In[0];
    Out[0] = abs(x);
    Out[1] = sign(x);
    Out[2] = floor(x);
    Out[3] = ceil(x);
    Out[4] = round(x);
    Out[5] = trunc(x);
    Out[6] = frac(x);
    Out[7] = saturate(x);
    Out[8] = clamp(x, -1, 2);
    Out[9] = fmod(x, 1);
    Out[10] = mad(x, 2, 1);
    Out[11] = step(0.5, x);
    Out[12] = lerp(2, 6, x);
    Out[13] = smoothstep(0, 1, x);
    Out[14] = rcp(x);
    float4 whole;
    Out[15] = modf(x, whole);
    Out[16] = whole;
}
