// ARGS: -HV 202x

RWStructuredBuffer<int> Out : register(u0); // out: 123 12 345

#include "argument-order.hlsli"
