// `fmod` has the sign of its dividend, and a constant division by zero is zero.

StructuredBuffer<float> In : register(t0);    // in: 7.5 -7.5 2.0 -2.0
RWStructuredBuffer<float> Out : register(u0); // out: ~1.5 ~1.5 ~-1.5 ~-1.5 -1.5 0.0

[numthreads(1, 1, 1)]
void main() {
    Out[0] = fmod(In[0], In[2]);
    Out[1] = fmod(In[0], In[3]);
    Out[2] = fmod(In[1], In[2]);
    Out[3] = fmod(In[1], In[3]);
    Out[4] = fmod(-7.5, 2.0);
    int none = 0;
    Out[5] = 5 / none;
}
