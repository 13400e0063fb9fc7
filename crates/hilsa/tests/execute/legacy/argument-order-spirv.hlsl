// TARGET: spirv

RWStructuredBuffer<int> Out : register(u0); // out: 123 12 345

#include "../language/argument-order.hlsli"
