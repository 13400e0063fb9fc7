// Shades a grid of points under a list of lights, with a material that is copied once and used in the loop.
// DISPATCH: 32 32
struct Material { float3 albedo; float roughness; float3 specular; float exposure; };
struct Light { float3 position; float range; float3 color; float intensity; };

cbuffer Frame : register(b0) { float3 eye; uint light_count; };   // in: 0.5 0.5 2.0 64
StructuredBuffer<Material> materials : register(t0);              // in: 0.5 0.25 0.75 0.5 0.04*3 1.5
StructuredBuffer<Light> lights : register(t1);                    // in: 0.75*512
RWStructuredBuffer<float4> image : register(u0);                  // out: ~4.2984 ~2.1625 ~6.4342 1.0 _*262140

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  Material material = materials[id.x >> 8];
  float3 position = float3(id / 256.0, 0.25), normal = float3(0, 0, 1), sum = 0;
  for (uint i = 0; i < light_count; ++i) {
    Light light = lights[i];
    float3 to_light = light.position - position;
    float falloff = saturate(1 - length(to_light) / (4 * light.range));
    float3 halfway = normalize(normalize(to_light) + normalize(eye - position));
    float shine = pow(saturate(dot(normal, halfway)), 2 / (material.roughness * material.roughness));
    float facing = saturate(dot(normal, normalize(to_light)));
    sum += (material.albedo + material.specular * shine) * light.color * light.intensity * falloff * falloff * facing;
  }
  image[id.y * 256 + id.x] = float4(sum * material.exposure, 1);
}
