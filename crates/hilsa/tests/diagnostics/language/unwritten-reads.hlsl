struct Light { float3 colour; float range; };

float falloff(Light light) { return 1 / light.range; } // warning: `sun.range` is read
void tint(out Light light) { light.colour = 1; }
void both(out float a, out float b) { a = b = 2; }

RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)]
void main(uint count : SV_GroupIndex) {
    float sum;
    for (uint i = 0; i < count; ++i)
        sum += Out[i]; // warning: `sum` is read
    Out[0] = sum;

    Light sun;
    tint(sun);
    Out[1] = falloff(sun) * sun.colour.r;

    float3 corners[2];
    corners[0] = 1;
    corners[1].xy = 2;
    Out[2] = corners[1].z; // warning: `corners[1].z` is read

    bool is_lit;
    if (is_lit) // warning: `is_lit` is read
        Out[3] = 1;

    // None of the rest is a mistake.
    float3 partial;
    partial.xy = Out[4];
    partial *= 2;
    Out[4] = partial.x + partial.y;

    float a, b, maybe, previous;
    both(a, b);
    if (count > 1)
        maybe = a + b;
    Out[5] = maybe;
    for (uint j = 0; j < count; ++j) {
        if (j > 0)
            Out[j] = previous;
        previous = j;
    }
}
