// A matrix shrinks to its upper left corner, and turns into a vector by rows.
StructuredBuffer<int> In : register(t0);     // in: 1 33
RWStructuredBuffer<int4> Out : register(u0); // out: 1 2 4 5  1 4 7 0  1 2 3 0  4 5 0 0  2 4 8 10  0 0 1 1

[numthreads(1, 1, 1)]
void main() {
    float3x3 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * In[0];
    int2x2 corner = (int2x2)m;
    Out[0] = (int4)corner;
    Out[1] = int4((int3x1)m, 0);
    Out[2] = int4((int1x3)m, 0);
    Out[3] = int4(((float2x2)(int4)corner)[In[0]], 0, 0);
    Out[4] = (int4)(corner << In[1]);
    Out[5] = (int4)(corner > 2);
}
