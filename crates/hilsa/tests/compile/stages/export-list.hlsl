// Only the listed functions are offered, each under all its new names and with all its overloads.
// TARGET: dxil
// ARGS: -T lib_6_3 -exports twice,again=scale;first,second=trace -exports helper
// DXIL: define float @"\01?twice@@YAMM@Z"
// DXIL: define i32 @"\01?again@@YAHH@Z"
// DXIL: define void @"\01?first@@YAXXZ"
// DXIL: define void @"\01?second@@YAXXZ"
// DXIL: define float @"\01?helper@@YAMM@Z"
// DXIL-NOT: ?scale@
// DXIL-NOT: ?trace@
// DXIL-NOT: unlisted
// DXIL-NOT: Unused

RWBuffer<float> Out : register(u0);
RWBuffer<float> Unused : register(u1);

float helper(float x) { return x + 1; }
export float scale(float x) { return 2 * helper(x); }
export int scale(int x) { return 2 * x; }
export float unlisted() { return Unused[0]; }

[shader("raygeneration")] void trace() { Out[0] = scale(Out[1]); }
[shader("miss")] void unlisted_miss(inout BuiltInTriangleIntersectionAttributes payload) {}
