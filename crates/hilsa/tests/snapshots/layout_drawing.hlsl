// ARGS: --layout
struct Light {
    float3 position;
    uint kind : 3;
    uint flags : 29;
    float2 cone;
};

cbuffer Scene : register(b1) {
    float time;
    row_major float2x3 turn;
    float exposure;
    Light lights[8];
    double far;
};

RWStructuredBuffer<Light> visible : register(u0, space2);
Texture2D albedo[];
