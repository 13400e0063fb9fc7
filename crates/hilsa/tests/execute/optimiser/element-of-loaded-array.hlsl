// ARGS: -T cs_6_2
// An element of an array in `Load<T>`, or of a constant buffer's array that was cast to another, is loaded alone.
struct Joint { uint id; uint2 pair; uint weights[5]; };
struct Skin { uint count; Joint joints[5]; };
cbuffer Packed : register(b0) { uint4 packed[3]; };   // in: 10 11 12 13 14 15 16 17 18 19 20 21
ByteAddressBuffer skins : register(t0);               // in: 4 5 0*24 30 31 32 33 34 35 36 37 40 41 42 43 44 45 46 47
RWBuffer<uint> Out : register(u0);                    // out: 40 42 46 34 19 10

static const uint unpacked[12] = (uint[12])packed;

[numthreads(1, 1, 1)]
void main() {
  uint four = skins.Load(0);
  Skin skin = skins.Load<Skin>(four);
  Out[0] = skin.joints[four].id;
  Out[1] = skin.joints[four].pair.y;
  Out[2] = skin.joints[four].weights[four - 1];
  Out[3] = skin.joints[3].weights[four - 3];
  Out[4] = unpacked[four + skin.count];
  Out[5] = unpacked[four - 4];
}
