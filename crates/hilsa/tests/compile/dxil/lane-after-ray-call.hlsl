// TARGET: dxil
// ARGS: -T lib_6_6
// A ray call may move the thread to another lane, so the two indices do not cancel.
// DXIL: = sub i32

struct Data { uint value; };
RWStructuredBuffer<uint> Out : register(u0);

[shader("raygeneration")]
void generate() {
    Data data = { WaveGetLaneIndex() };
    uint before = data.value;
    CallShader(0, data);
    Out[0] = WaveGetLaneIndex() - before;
}
