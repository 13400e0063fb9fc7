#include "endless.hlsli"
