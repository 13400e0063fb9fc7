// TARGET: dxil
// ARGS: -T ps_6_0 -Zi -Qstrip_debug
// DXIL: shader debug name: ....pdb
// DXIL-NOT: !DILocation
float main(float x : X) : SV_Target { return sin(x); }
