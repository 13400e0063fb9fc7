// Integrates the GGX distribution over a Hammersley sequence, as for an environment map's look-up table.
// DISPATCH: 16 16
cbuffer Job : register(b0) { uint samples; };        // in: 256
RWStructuredBuffer<float2> table : register(u0);     // out: _*16512 ~0.7248 ~0.0180 _*16254

float radical_inverse(uint bits) {
  bits = bits << 16 | bits >> 16;
  bits = (bits & 0x00FF00FF) << 8 | (bits & 0xFF00FF00) >> 8;
  bits = (bits & 0x0F0F0F0F) << 4 | (bits & 0xF0F0F0F0) >> 4;
  bits = (bits & 0x33333333) << 2 | (bits & 0xCCCCCCCC) >> 2;
  bits = (bits & 0x55555555) << 1 | (bits & 0xAAAAAAAA) >> 1;
  return bits / 4294967296.0;
}

float masking(float cosine, float alpha) { return cosine / lerp(alpha / 2, 1, cosine); }

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  float facing = (id.x + 0.5) / 128, roughness = (id.y + 0.5) / 128;
  float3 view = float3(sqrt(1 - facing * facing), 0, facing);
  float2 sum = 0;
  for (uint i = 0; i < samples; ++i) {
    float alpha = roughness * roughness, turn = 6.2831853 * i / samples, height = radical_inverse(i);
    float cosine = sqrt((1 - height) / (1 + (alpha * alpha - 1) * height));
    float3 halfway = float3(sqrt(saturate(1 - cosine * cosine)) * float2(cos(turn), sin(turn)), cosine);
    float along = saturate(dot(view, halfway)), lit = 2 * along * cosine - facing;
    if (lit > 0) {
      float weight = masking(lit, alpha) * masking(facing, alpha) * along / (cosine * facing);
      float fresnel = pow(1 - along, 5);
      sum += float2(1 - fresnel, fresnel) * weight;
    }
  }
  table[id.y * 128 + id.x] = sum / samples;
}
