#define SCALE(value) ((value) * GAIN)
#define GAIN 2

// One lamp of the scene.
struct Light
{
    float3 direction; // Towards the lamp.
    float2 size;
    float power() { return size.x * size.y; }
};

cbuffer Frame : register(b2)
{
    Light sun;
    float exposure;
};

Texture2D<float4> albedo;
SamplerState linear_wrap : register(s3);
static const uint Taps = 2 * GAIN;

namespace tone
{
    enum Curve { Flat, Filmic = 4 };
    float map(float value) { return value; }
    float3 map(float3 value) { return value / (1 + value); }
}

template <typename T>
T twice(T value) { return value + value; }

typedef float3 Colour;

/// Lights one point.
Colour shade(Light light, out float weight);

#if GAIN > 2
float unused() { return exposure; }
#endif

Colour shade(Light light, out float weight)
{
    weight = SCALE(light.power());
    return tone::map(light.direction) * tone::map(exposure) * twice<float>(tone::Filmic);
}

float4 main(float2 uv : TEXCOORD) : SV_Target
{
    float weight;
    Colour colour = shade(sun, weight) * saturate(Taps);
    return albedo.Sample(linear_wrap, uv) * float4(colour, weight);
}
