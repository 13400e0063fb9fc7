// TARGET: dxil
// ARGS: -T vs_6_0
groupshared float scratch;

void main(float3 place : PLACE, out float4 clip_ : SV_Position) { // error: not every component of the output `SV_Position`
    clip_.xyz = place + scratch; // error: `groupshared` memory is not available in vertex shaders
}
