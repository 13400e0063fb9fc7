// TARGET: dxil
// Calls take their arguments from the right, but constructors from the left.

RWStructuredBuffer<int> Out : register(u0); // out: 321 21 345

#include "../language/argument-order.hlsli"
