// The size of each kind of resource, into outputs of any numeric type.

struct Item { float3 position; uint tag[2]; };

Texture1D<float> Line : register(t0);           // size: 8  mips: 2  in: 0.0*12
Texture2DArray<float> Stack : register(t1);     // size: 4 2  layers: 3  mips: 2  in: 0.0*30
Texture3D<float> Volume : register(t2);         // size: 2 4 8  in: 0.0*64
TextureCube<float> Cube : register(t3);         // size: 2 2  in: 0.0*24
StructuredBuffer<Item> Items : register(t4);    // in: 0*15
Buffer<float2> Pairs : register(t5);            // in: 0.0*10
RWStructuredBuffer<int4> Out : register(u0);    // out: 8 4 2 5   2 1 3 2   2 4 8 0   2 2 3 20

[numthreads(1, 1, 1)]
void main() {
    uint a, b, c, d;
    Line.GetDimensions(a);
    Line.GetDimensions(1, b, c);
    Pairs.GetDimensions(d);
    Out[0] = int4(a, b, c, d);

    Stack.GetDimensions(1, a, b, c, d);
    Out[1] = int4(a, b, c, d);

    float3 extents;
    Volume.GetDimensions(extents.x, extents.y, extents.z);
    Out[2] = int4(extents, 0);

    Cube.GetDimensions(a, b);
    Items.GetDimensions(c, d);
    Out[3] = int4(a, b, c, d);
}
