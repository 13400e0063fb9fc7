// A `precise` field is computed as written, also when its struct is assigned whole.
// ARGS: -T ps_6_0
// SPIRV: NoContraction
// DXIL: = fmul float
// DXIL: = fsub fast float
struct Pair {
    precise float exact;
    float loose;
};

float2 main(float3 v : V) : SV_Target {
    Pair pair = {v.x * v.y, v.z - v.x};
    return float2(pair.exact, pair.loose);
}
