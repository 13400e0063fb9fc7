// TARGET: dxil
// ARGS: -T cs_6_0
// ARGS: -T cs_6_6
// Unrolling leaves constant indices past the end in code that never runs, which the validator must not see.
Texture2D<float> layers[2];
cbuffer Weights { float4 weights[2]; uint count; };
RWBuffer<float> sums;
groupshared float partial[2];

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 5; i++) {
        [branch] if (i < count) {
            partial[i] += layers[i][uint2(0, 0)] * weights[i].x;
            sums[i] = partial[i] / (count / (4 - i));
        }
    }
}
