#pragma once

struct Corner {
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};
