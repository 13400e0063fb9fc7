// Every kind of member, in each kind of buffer, with some left unused.
// ARGS: -T cs_6_0
// ARGS: -T cs_6_6 -enable-16bit-types
// ARGS: -T cs_6_2 -Zpr

struct Light {
    float3 direction;
    bool enabled;
    float2 range[2];
    row_major float2x3 turn;
};

struct TextureRegion { float3x1 column; float1x1 scale; };
struct Base { int id; };
struct Derived : Base { double weight; half scale; };
struct Flags { uint low : 3; uint high : 9; int64_t wide; };

cbuffer Frame : register(b1, space2) {
    float4x4 View;
    float3x2 Skews[2];
    Light Lights[3];
    uint Unused;
    int2 Grid[2][3];
    min16float Small;
    Derived Child;
    Flags Bits;
    TextureRegion Region;
};

cbuffer Placed : register(b3) {
    float Late : packoffset(c2.y);
    float2 Early : packoffset(c0);
};

tbuffer Table : register(t5) { float4 Rows[4]; uint Spare; };
ConstantBuffer<Light> Single : register(b4);
ConstantBuffer<Light> Several[3] : register(b5);
float Loose;
uint3 LooseUnused;

StructuredBuffer<Light> Stored : register(t0);
StructuredBuffer<Derived> Children[2] : register(t1);
StructuredBuffer<float3x4> Matrices : register(t3);
RWStructuredBuffer<Flags> Written : register(u1);
AppendStructuredBuffer<float> Out : register(u0);

[numthreads(4, 2, 1)]
void main(uint id : SV_GroupIndex) {
    float sum = View[1][2] + Skews[id][0][1] + Lights[id].range[1].x + Grid[id][1].y + Small + Child.scale + Bits.high;
    sum += Late + Rows[id].x + Single.direction.x + Several[id].turn[1][2] + Loose;
    sum += Stored[id].direction.y + Children[1][id].id + Matrices[id][2][3];
    Written[id].low = id;
    Out.Append(sum);
}
