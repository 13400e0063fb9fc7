#pragma once

float3 reinhard(float3 colour) { return colour / (1 + colour); }
