// Each way to pass a value between libraries.
struct Light {
    float3 color;
    bool is_on;
    int levels[3];
};

#if LIBRARY == 0
float4 scaled(float4 value, float factor, bool negate);
void split(int2 pair, out int sum, inout int3 running, out bool is_less);
Light dimmed(Light light, uint level);
float total(float values[4], uint count);
bool2 swapped(bool2 flags);
void grow(inout float values[4], uint step);

StructuredBuffer<int> In : register(t0);      // in: 2 5 1
RWStructuredBuffer<float> Out : register(u0); // out: -2.0 -4.0 -6.0 -8.0  7.0 3.0 7.0 3.0 1.0  0.5 1.0 0.0 4.0 -1.0 2.0 5.0  3.0  0.0 1.0  1.0 6.0 16.0 8.0

[numthreads(1, 1, 1)]
void main() {
    uint at = 0;
    float4 vector = scaled(float4(1, 2, 3, 4), In[0], In[2] == 1);
    for (uint lane = 0; lane < 4; lane++) Out[at++] = vector[lane];

    int sum;
    int3 running = int3(1, 2, 3);
    bool is_less;
    split(int2(In[0], In[1]), sum, running, is_less);
    Out[at++] = sum, Out[at++] = running.x, Out[at++] = running.y, Out[at++] = running.z, Out[at++] = is_less;

    Light light = { 1, 2, 3, true, 4, 5, 6 };
    Light result = dimmed(light, In[2]);
    Out[at++] = result.color.x, Out[at++] = result.color.y, Out[at++] = result.is_on;
    Out[at++] = result.levels[0], Out[at++] = result.levels[1];
    // The callee changed only its copy.
    Out[at++] = light.color.y, Out[at++] = light.levels[1];

    float values[4] = { 1, 2, 4, 8 };
    Out[at++] = total(values, In[0]);

    bool2 flags = swapped(bool2(In[0] == 2, In[1] == 2));
    Out[at++] = flags.x, Out[at++] = flags.y;

    grow(values, In[2]);
    for (uint index = 0; index < 4; index++) Out[at++] = values[index];
}
#else
export float4 scaled(float4 value, float factor, bool negate) { return value * (negate ? -factor : factor); }

export void split(int2 pair, out int sum, inout int3 running, out bool is_less) {
    sum = pair.x + pair.y;
    running.xy += pair;
    is_less = pair.x < pair.y;
}

export Light dimmed(Light light, uint level) {
    light.color /= 2;
    light.is_on = !light.is_on;
    light.levels[level] = -1;
    return light;
}

export float total(float values[4], uint count) {
    float sum = 0;
    for (uint index = 0; index < count; index++) sum += values[index];
    return sum;
}

export bool2 swapped(bool2 flags) { return flags.yx; }

// DXC uses the address from the loop's last iteration after the loop.
export void grow(inout float values[4], uint step) {
    uint index = 0;
    [loop] do {
        index += step;
        values[index] += 4;
    } while (values[index] < 7);
    values[index] *= 2;
}
#endif
