// Lists and casts copy leaves in order, converting each; their operands run once. Long arrays take a loop.
struct Inner { int2 pair; };
struct Outer : Inner { float2x2 square; bool flag; };

StructuredBuffer<int> In : register(t0);      // in: 3 70
RWStructuredBuffer<float> Out : register(u0); // out: 2.0 3.5 4.0 1.0 1.0 4.0 3.0 71.0 3.0 0.0

static uint Calls;
float3 next() { return float3(1.5, 2.5, 3.5) * ++Calls; }

[numthreads(1, 1, 1)]
void main() {
    Outer o = {next(), {In[0], 4}, 5, In[0]};
    Out[0] = o.pair.y;
    Out[1] = o.square._m00;
    Out[2] = o.square._m10;
    Out[3] = o.flag;
    Out[4] = Calls;
    int cut[5] = (int[5])o;
    Out[5] = cut[4];

    int many[100] = (int[100])In[0];
    many[In[1]] = 71;
    float converted[100] = (float[100])many;
    Out[6] = converted[In[0]];
    Out[7] = converted[In[1]];
    Out[8] = ((Outer)In[0]).square._m11;
    Out[9] = ((Outer)0).square._m11;
}
