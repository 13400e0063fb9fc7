// ARGS: -T ps_6_0
// DXIL: @dx.op.storeOutput.f32

void twice(inout uniform float4 colour) { colour *= 2; }
float4 shade() : SV_Target { return 1; }

float4 main(float4 colour : COLOR) : SV_Target {
    PixelShader old = compile ps_2_0 shade();
    twice(colour);
    return colour;
}

float4 main(float4 colour : OTHER) : NOWHERE;
