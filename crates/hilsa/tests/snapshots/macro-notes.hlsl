// ARGS: -T cs_6_0
#define FIELD(light) light.rnage
#define TWICE(light) (2 * FIELD(light))
#define NARROW(v) _Pragma("dxc diagnostic push") _Pragma("dxc diagnostic ignored \"-Wconversion\"") \
    float2 quiet = float3(v, 0, 0); _Pragma("dxc diagnostic pop") float2 loud = float3(v, 0, 0);

struct Light { float range; };

[numthreads(1, 1, 1)]
void main() {
    Light sun = { 1 };
    float reach = TWICE(sun);
    float own = FIELD(missing);
    NARROW(1)
}
