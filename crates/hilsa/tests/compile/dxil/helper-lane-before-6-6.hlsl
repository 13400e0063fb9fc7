// TARGET: dxil
// ARGS: -T ps_6_0
// DXIL: dx.op.coverage
// DXIL: dx.op.quadOp
// DXIL-NOT: isHelperLane
float main(float alpha : ALPHA) : SV_Target {
    if (alpha < 0.5) discard;
    return QuadAny(IsHelperLane());
}
