// TARGET: dxil
// ARGS: -T cs_6_6 -validator-version 1.7
RWBuffer<float> Out;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) { Out[id] = ddx(Out[id]); } // error: needs validator 1.8
