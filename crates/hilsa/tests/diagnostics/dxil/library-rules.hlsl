// TARGET: dxil
// ARGS: -T lib_6_6
groupshared float first[5000];
groupshared float second[5000]; // error: the library's `groupshared` memory takes 40000 bytes
RWTexture2DMS<float> samples; // error: needs shader model 6.7

export void fill(uint i) { first[i] = samples[i.xx]; }
export void clear(uint i) { second[i] = 0; }
export void give_up() { IgnoreHit(); } // error: not available in exported functions
