// TARGET: dxil
// ARGS: -T ps_6_0
// DXIL: !"dx.controlflow.hints", i32 1
// DXIL: llvm.loop.unroll.disable
// DXIL: fmul float
// DXIL: !dx.precise
// DXIL: discard(i32 82, i1 %
float4 main(float4 color : COLOR, nointerpolation uint steps : STEPS) : SV_Target {
    precise float exact = sqrt(color.x) * color.y;
    clip(exact);
    [loop] for (uint i = 0; i < steps; i++) {
        [branch] if (color.z > i) color.w = sin(color.w);
    }
    return color.w;
}
