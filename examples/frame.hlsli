// What the host uploads once in each frame.
#pragma once

cbuffer Frame : register(b0) {
    float3 SunDirection;
    float3 Zenith;
    float3 Horizon;
    float Haze;
};
