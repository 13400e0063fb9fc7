// A gradient from the horizon to the zenith, with a sun and optional fog.
#include "frame.hlsli"

#ifndef SUN_SHARPNESS
#define SUN_SHARPNESS 256
#endif

float4 main(float3 view : DIRECTION) : SV_Target {
    float3 direction = normalize(view);
    float3 colour = lerp(Horizon, Zenith, saturate(direction.y));
    colour += pow(saturate(dot(direction, SunDirection)), SUN_SHARPNESS);
#if FOG
    colour = lerp(colour, Horizon, Haze);
#endif
    return float4(colour, 1);
}
