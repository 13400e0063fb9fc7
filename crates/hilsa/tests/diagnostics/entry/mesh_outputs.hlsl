// ARGS: -T ms_6_5
struct Vertex { float4 position : SV_Position; };

[outputtopology("line")] [numthreads(1, 1, 1)]
void main(
    out vertices Vertex first[3],
    out vertices Vertex second[3], // error: a second `vertices`
    out indices uint3 corners[1], // error: is a `uint2`
    out float stray : STRAY) { stray = 0; } // error: cannot give a value
