// A library's static is initialised once, however often its exports are called.
// ARGS: -T lib_6_3
// TARGET: dxil
// DXIL: internal ... global i32 7
// DXIL: Seed.initialized
StructuredBuffer<uint> Seeds;
static uint Step = 7;
static uint Seed = Seeds[0];

export uint next() { return Seed += Step++; }
