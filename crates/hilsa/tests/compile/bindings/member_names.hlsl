// TARGET: dxil
// DXIL: ; terrain.1.Layer::albedo ... t7,space2     1
// DXIL: ; terrain.1.masks ... t8,space2     2
struct Layer { Buffer<float> albedo; };
struct Ground : Layer { Buffer<float> masks[2]; };
Ground terrain[2] : register(t4, space2);
RWBuffer<float> result;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = terrain[1].albedo[0] + terrain[1].masks[i][0]; }
