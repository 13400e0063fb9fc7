// The functions of an export block are roots, and so are the initializers of globals.
// ARGS: -T lib_6_3
// TARGET: dxil
Buffer<uint> Words;
static uint squares = dot4add_u8packed(Words[0], Words[0], 0); // error: needs shader model 6.4

namespace waves {
export {
    uint matching(uint x) { return WaveMatch(x).x + squares; } // error: needs shader model 6.5
}
uint hidden(uint x) { return WaveMatch(x).y; }
}

export uint later(uint x) { return WaveMatch(x).z; } // error: needs shader model 6.5
