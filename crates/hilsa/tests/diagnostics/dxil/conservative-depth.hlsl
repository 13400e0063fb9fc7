// TARGET: dxil
// ARGS: -T ps_6_0
float main(float4 place : SV_Position) : SV_DepthLessEqual { // error: cannot be at the pixel's centre
    return place.z / 2;
}
