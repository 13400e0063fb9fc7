#pragma once

static const float3 Gravity = float3(0, -10, 0);

struct Body {
    float3 position;
    float3 velocity;
    float seconds;
};
