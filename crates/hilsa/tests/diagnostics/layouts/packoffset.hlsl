cbuffer Faults {
    float3 crossing : packoffset(c0.z); // error: cross the end of its row
    float array[2] : packoffset(c1.y); // error: must start at component `x`
    float4 whole : packoffset(c4);
    float within : packoffset(c4.w); // error: `within` overlaps `whole`
};

cbuffer Tolerated {
    float taps[2] : packoffset(c0);
    float inPadding : packoffset(c0.z); // warning: `inPadding` overlaps `taps`
    double odd : packoffset(c3.y); // warning: 64 bits wide
};

[numthreads(1, 1, 1)]
void main() {}
