// Swizzles compose as targets, and leave the other components alone in every kind of memory.
StructuredBuffer<uint> In : register(t0);        // in: 1
RWStructuredBuffer<int4> Out : register(u0);     // in: 0*8 1 2 3 4 0*4  out: 1 30 3 20  11 2 3 4  6 2 3 5  2 9 8 5
RWBuffer<int4> Texels : register(u1);            // in: 1 2 3 4  1 2 3 4  out: 1 8 3 7  1 2 13 4
groupshared int2x3 Grid;

[numthreads(1, 1, 1)]
void main() {
    int4 v = int4(1, 2, 3, 4) * In[0];
    v.wzy.xz = int2(20, 30);
    Out[0] = v;
    v = int4(1, 2, 3, 4);
    v.zxw[In[0]] += 10;
    Out[1] = v;
    Out[2].wx = int2(5, 6);

    Grid = int2x3(1, 2, 3, 4, 5, 6);
    Grid._m10_m02 = int2(8, 9);
    Out[3] = Grid._m01_m02_m10_m11;

    Texels[0].wy = int2(7, 8);
    Texels[1].xz[In[0]] += 10;
}
