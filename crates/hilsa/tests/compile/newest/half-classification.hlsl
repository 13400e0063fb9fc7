// ARGS: -T ps_6_9 -enable-16bit-types
// TARGET: dxil
// DXIL: @dx.op.isSpecialFloat.f16
// DXIL-NOT: fpext
float main(half x : X) : SV_Target { return isnan(x) || isinf(x); }
