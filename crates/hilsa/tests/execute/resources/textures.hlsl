// Textures of several shapes are loaded, filtered, compared and written.

Texture2D<float> Levels : register(t0);       // size: 2 2  mips: 2  in: 1.0 2.0 3.0 4.0  9.0
Texture2DArray<uint> Layers[2] : register(t1); // size: 1 1  layers: 2  in: 1 2 | 3 4
TextureCube<float> Faces : register(t3);      // in: 1.0 2.0 3.0 4.0 5.0 6.0
Texture2D<float> Shadow : register(t4);       // format: depth  in: 0.5
SamplerState Smooth : register(s0);           // filter: linear
SamplerState Sharp : register(s1);
SamplerComparisonState Nearer : register(s2); // compare: less
RWTexture2D<float2> Result : register(u0);    // size: 2 2
// out: ~2.5 9.0  4.0 3.0
// out: 1.0 0.0   2.0 2.0

[numthreads(1, 1, 1)]
void main() {
    Result[uint2(0, 0)] = float2(Levels.SampleLevel(Smooth, 0.5, 0), Levels.Load(int3(0, 0, 1)));
    Result[uint2(1, 0)] = float2(Layers[1][uint3(0, 0, 1)], Faces.SampleLevel(Sharp, float3(0, 1, 0), 0));
    Result[uint2(0, 1)] = float2(Shadow.SampleCmpLevelZero(Nearer, 0.5, 0.25), Shadow.SampleCmpLevelZero(Nearer, 0.5, 0.75));
    uint width, height;
    Levels.GetDimensions(width, height);
    Result[uint2(1, 1)] = float2(width, height);
}
