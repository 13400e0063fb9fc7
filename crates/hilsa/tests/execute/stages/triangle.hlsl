// A triangle covers the top left pixel of four, and its colour is interpolated.
// DRAW: 3

cbuffer Material : register(b0) { float Opacity; }; // in: 0.75

struct Vertex {
    float2 position : POSITION; // vertices: -1.0 1.0  0.5 1.0  -1.0 -0.5
    float3 colour : COLOR;      // vertices: 3.0 0.0 0.0  0.0 6.0 0.0  0.0 0.0 9.0
};

struct Fragment {
    float4 position : SV_Position;
    float3 colour : COLOR;
};

Fragment vs_main(Vertex vertex) {
    Fragment fragment = { float4(vertex.position, 0, 1), vertex.colour };
    return fragment;
}

float4 ps_main(Fragment fragment) : SV_Target { // size: 2 2  out: ~1.0 ~2.0 ~3.0 0.75  0.0*12
    return float4(fragment.colour, Opacity);
}
