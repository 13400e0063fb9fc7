// TARGET: dxil
// ARGS: -T ps_6_0
cbuffer Weights { float2 pair; uint count; };

float pick(uint lane) { return pair[lane]; } // error: the index 2 is out of bounds

float main() : SV_Target {
    float sum = 0;
    [unroll] for (uint i = 0; i < 4; ++i) {
        if (i < count) sum += pair[i];
    }
    return sum + pick(1) + pick(2);
}
