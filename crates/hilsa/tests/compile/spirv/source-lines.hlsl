// ARGS: -spirv -T ps_6_0 -Zi
// SPIRV: OpSource HLSL 600
// SPIRV: OpLine ... 5 
float bend(float x) {
    return sin(x);
}

float4 main(float x : X) : SV_Target {
    for (int i = 0; i < x; ++i) {
        if (x > 9) break;
        x = bend(x);
    }
    return x;
}
