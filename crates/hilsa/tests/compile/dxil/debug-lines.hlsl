// TARGET: dxil
// ARGS: -T ps_6_0 -Zi -Qembed_debug -DGAIN=2
// DXIL: shader debug name: ....pdb
// DXIL: !DISubprogram(name: "main"
// DXIL: !DILocation(line: 9,
// DXIL: !DILocation(line: 13,
// DXIL: !{!"GAIN=2"}
float wobble(float x) {
    return sin(x);
}

float main(float x : X) : SV_Target {
    return wobble(x) * GAIN;
}
