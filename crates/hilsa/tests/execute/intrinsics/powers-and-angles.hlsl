// Powers, logarithms and angles.

StructuredBuffer<float> In : register(t0); // in: 0.5 100.0 -3.0 0.0
RWStructuredBuffer<float> Out : register(u0);
// out: ~10.0 ~0.1 ~10.0 ~1.6487 ~1.4142 ~4.6052 ~-1.0 ~2.0 ~12.5
// out: ~0.4794 ~0.8776 ~0.5463 ~0.5236 ~1.0472 ~0.4636 ~2.9764 ~-2.9764
// out: ~0.5211 ~1.1276 ~0.4621 ~28.648 ~1.7453
// out: 0.78125 7.0 0.0 0.0

[numthreads(1, 1, 1)]
void main() {
    float small = In[0], large = In[1], negative = In[2];
    uint i = 0;
    Out[i++] = sqrt(large);
    Out[i++] = rsqrt(large);
    Out[i++] = pow(large, small);
    Out[i++] = exp(small);
    Out[i++] = exp2(small);
    Out[i++] = log(large);
    Out[i++] = log2(small);
    Out[i++] = log10(large);
    Out[i++] = ldexp(large, negative);

    float sine, cosine;
    sincos(small, sine, cosine);
    Out[i++] = sine;
    Out[i++] = cosine;
    Out[i++] = tan(small);
    Out[i++] = asin(small);
    Out[i++] = acos(small);
    Out[i++] = atan(small);
    Out[i++] = atan2(small, negative);
    Out[i++] = atan2(-small, negative);

    Out[i++] = sinh(small);
    Out[i++] = cosh(small);
    Out[i++] = tanh(small);
    Out[i++] = degrees(small);
    Out[i++] = radians(large);

    float2 exponents;
    float2 mantissas = frexp(float2(large, In[3]), exponents);
    Out[i++] = mantissas.x;
    Out[i++] = exponents.x;
    Out[i++] = mantissas.y;
    Out[i++] = exponents.y;
}
