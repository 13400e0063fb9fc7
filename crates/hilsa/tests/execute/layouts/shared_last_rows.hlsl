// What follows an array, a struct or a matrix may share its last row.
struct Wind { float3 direction; float2 gust; };

cbuffer Weather : register(b0) { // in: 1.0 _*3  2.0 _*3 3.0 4.0 _ _  5.0 6.0 7.0 _ 8.0 9.0 10.0 _  11.0 12.0 _ _ 13.0 14.0 15.0 _
    float rain;
    float clouds[2];
    float fog;
    Wind wind;
    float snow;
    float2x2 swirl;
    float hail;
};
RWStructuredBuffer<float> Out : register(u1); // out: 1.0 3.0 4.0 7.0 9.0 10.0 13.0 12.0 15.0

[numthreads(1, 1, 1)]
void main() {
    float values[] = { rain, clouds[1], fog, wind.direction.z, wind.gust.y, snow, swirl[0][1], swirl[1][0], hail };
    for (int i = 0; i < 9; i++) Out[i] = values[i];
}
