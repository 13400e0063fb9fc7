// TARGET: dxil
struct Maps { Texture2D albedo; };
struct Material {
    float gloss;
    Maps maps; // error: takes no room, but DXC starts a new row
    float tiling;
};
Material ground;

[numthreads(1, 1, 1)]
void main() {}
