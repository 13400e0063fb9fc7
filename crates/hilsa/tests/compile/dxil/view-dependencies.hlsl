// TARGET: dxil
// ARGS: -T vs_6_1
// DXIL: Outputs dependent on ViewId: { 0, 4 }
// DXIL: output 0 depends on inputs: { 0 }
// DXIL: output 1 depends on inputs: { 1, 4 }
// DXIL: output 2 depends on inputs: { 2, 5 }
// DXIL-NOT: output 3 depends
float4 main(float4 place : PLACE, uint2 counts : COUNTS, uint view : SV_ViewID, out float eye : EYE) : SV_Position {
    float table[4] = { 0, 0, 0, 0 };
    table[counts.x] = place.y;
    float z = place.z;
    for (uint i = 0; i < counts.y; i++) z *= z;
    eye = view;
    return float4(place.x + view, table[1], z, 1);
}
