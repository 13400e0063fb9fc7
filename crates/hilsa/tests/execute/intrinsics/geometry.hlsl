// Functions of whole vectors, and of scalars in their place.

StructuredBuffer<float3> In : register(t0); // in: 3.0 -4.0 0.0  0.0 1.0 0.0
RWStructuredBuffer<float3> Out : register(u0);
// out: -4.0 ~5.0 ~5.831   0.0 0.0 3.0   ~0.6 ~-0.8 ~0.0   3.0 4.0 0.0   ~0.3 ~-0.9539 ~0.0
// out: 0.0 1.0 0.0   -12.0 4.0 ~-1.0   3.0 ~8.0 1.0   -4.0 0.0 3.0

[numthreads(1, 1, 1)]
void main() {
    float3 v = In[0], up = In[1];
    Out[0] = float3(dot(v, up), length(v), distance(v, up));
    Out[1] = cross(v, up) + 0.5 - 0.5 * up.y;
    Out[2] = normalize(v);
    Out[3] = reflect(v, up) * float3(1, 1, 0) + float3(0, 0, up.x);
    Out[4] = refract(normalize(v), up, 0.5);
    Out[5] = faceforward(up, v, up);
    Out[6] = float3(dot(v.x, v.y), length(v.y), normalize(v.y));
    Out[7] = lit(v.x, 2 * up.y, v.x).yzw;
    Out[8] = dst(v.xyzx, up.xyzx + float4(0, 0, 0, 3)).yzw;
}
