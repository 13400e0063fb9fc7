// TARGET: dxil
// ARGS: -T lib_6_3 -export-shaders-only
// DXIL: define void @"\01?trace@@YAXXZ"
// DXIL-NOT: ?scale@

RWBuffer<float> Out : register(u0);

export float scale(float x) { return 2 * x; }

[shader("raygeneration")] void trace() { Out[0] = scale(Out[1]); }
