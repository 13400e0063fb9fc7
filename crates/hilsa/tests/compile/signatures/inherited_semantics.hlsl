// TARGET: dxil
// ARGS: -T ps_6_0
// A semantic on an array of structs numbers the leaves in memory order; each render target is an element of its own.
// DXIL: ; DATA                     4   xy
// DXIL: ; DATA                     5     z
// DXIL: ; SV_Target                3   xyzw        3
struct Pair { float2 uv; float weight; };
void main(Pair pairs[2] : DATA2, out float4 colors[2] : SV_Target2) {
    colors[0] = pairs[0].uv.xyxy;
    colors[1] = pairs[1].weight;
}
