#include "colour.hlsli"
#include "screen.hlsli"

Texture2D<float3> Scene : register(t0);
SamplerState Smooth : register(s1);

float4 main(Corner corner) : SV_Target {
    return float4(reinhard(Scene.Sample(Smooth, corner.uv)), 1);
}
