// A call that survives optimisation is an error, and a dead one a warning. What nothing reaches is not checked.
// ARGS: -T vs_6_3
// TARGET: dxil

uint unreached(uint x) { return WaveMatch(x).x; }

uint inner(uint x) {
    return dot4add_u8packed(x, x, 0); // error: needs shader model 6.4, but the target is 6.3
}

float4 main(uint x : X) : SV_Position {
    float unused = ddy(x);            // warning: `ddy` is not available in vertex shaders
    float slope = ddx(x);             // error: `ddx` is not available in vertex shaders
    return inner(x) + slope + ddx(x); // error: `ddx` is not available in vertex shaders
}
