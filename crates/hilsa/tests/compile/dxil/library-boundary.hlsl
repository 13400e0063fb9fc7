// TARGET: dxil
// ARGS: -T lib_6_3
// DXIL: define <3 x float> @"\01?bend@@
// DXIL: define void @"\01?grow@@...(%struct.Box*...%struct.Box*
// DXIL: declare %class.matrix.float.2.2 @"\01?turn@@
struct Box { float2 size; bool open; };
static float calls = 1;

float2x2 turn(float2x2 frame, Box box, inout double3 extra);

export float3 bend(float3 direction, bool2 flips, out float2 rest, float2x2 frame) {
    Box box = { direction.xy, flips.y };
    double3 extra = direction;
    rest = turn(transpose(frame), box, extra)[1];
    return (float3)extra * ++calls;
}

export Box grow(Box box, float margins[2]) {
    box.size += margins[box.open] * calls;
    return box;
}
