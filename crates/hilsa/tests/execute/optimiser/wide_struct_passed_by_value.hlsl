// Only the fields of a wide struct that are used get values of their own. The rest must come through unchanged.
#define FOUR(p) uint p##0; uint p##1; uint p##2; uint p##3;
#define SIXTEEN(p) FOUR(p##0) FOUR(p##1) FOUR(p##2) FOUR(p##3)
#define SIXTY_FOUR(p) SIXTEEN(p##0) SIXTEEN(p##1) SIXTEEN(p##2) SIXTEEN(p##3)
struct Wide { SIXTY_FOUR(a) uint list[8]; SIXTY_FOUR(b) };

StructuredBuffer<uint> In : register(t0);    // in: 1 0 3
RWStructuredBuffer<uint> Out : register(u0); // out: 6 5 40 8 9 5 5 5 6 9 7
groupshared Wide kept;

Wide raise(Wide w) { if (In[0]) w.a000 += 1; if (In[1]) w.a001 += 1; return w; }
Wide repeat(Wide w) { for (uint i = 0; i < In[2]; ++i) w.b333 *= 2; w.a002 = w.a000 + 2; return w; }
Wide mark(Wide w) { w.list[In[2]] = 9; return w; }

[numthreads(1, 1, 1)]
void main() {
    Wide first = (Wide)(In[0] + 4);
    Wide last = mark(repeat(raise(first)));
    Out[0] = last.a000;
    Out[1] = last.a001;
    Out[2] = last.b333;
    Out[3] = last.a002;
    Out[4] = last.list[3];
    Out[5] = last.list[In[0]];
    Out[6] = first.a000;

    kept = last;
    GroupMemoryBarrierWithGroupSync();
    Out[7] = kept.b000;
    Out[8] = kept.a000;
    Out[9] = kept.list[In[2]];
    if (In[0]) last = raise(last);
    Out[10] = last.a000;
}
