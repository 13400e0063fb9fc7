// TARGET: dxil
// ARGS: -T lib_6_3
// Libraries link by the names of Microsoft's C++ compiler, with back references to earlier names and types.
// DXIL: define ... ?blend@@YA?AV?$vector@M$02@@V1@0M@Z
// DXIL: define ... ?fill@shapes@@YAXY02$$CAMAIAHUBox@1@@Z
// DXIL: define ... ?weigh@@YANVScale@@_N@Z
export float3 blend(float3 a, float3 b, float t) { return lerp(a, b, t); }

namespace shapes {
struct Box { int size; };
export void fill(out float values[3], inout int count, Box box) { values = (float[3])box.size; count++; }
}

class Scale { double factor; };
export double weigh(Scale scale, bool twice) { return twice ? scale.factor * 2 : scale.factor; }
