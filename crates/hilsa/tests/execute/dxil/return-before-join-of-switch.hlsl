// A `return` must not bypass the join of a switch: dxil-spirv then fails to find it.

RWStructuredBuffer<uint> Out : register(u0); // out: 1 1 _ 1

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane > 0) {
        switch (lane & 2) {
        case 2:
            if (lane == 2)
                return;
        }
    }
    Out[lane] = 1;
}
