// TARGET: dxil
// ARGS: -T cs_6_7 -validator-version 1.6
// error: shader model 6.7 needs validator 1.7
[numthreads(1, 1, 1)]
void main() {}
