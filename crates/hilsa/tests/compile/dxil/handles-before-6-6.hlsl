// TARGET: dxil
// ARGS: -T ps_6_0
// DXIL: createHandle(i32 57, i8 0, i32 0, i32 %...i1 true)
// DXIL: createHandle(i32 57, i8 3, i32 0, i32 2, i1 false)
// DXIL-NOT: annotateHandle
Texture2D layers[8] : register(t4);
SamplerState linearClamp : register(s2);

float4 main(float2 uv : UV, nointerpolation uint layer : LAYER) : SV_Target {
    return layers[NonUniformResourceIndex(layer)].Sample(linearClamp, uv);
}
