// Cases fall through in source order, from any label and through a default in the middle.
RWStructuredBuffer<uint> Out : register(u0); // out: 1234 234 34 4 34 5 7 6

uint trail(uint start) {
    uint digits = 0;
    switch (start) {
    case 0:
        digits = 1;
    case 1:
        digits = digits * 10 + 2;
    default:
        digits = digits * 10 + 3;
    case 3:
        digits = digits * 10 + 4;
        break;
    case 5:
        uint declaredHere;
        return 5;
    case 6:
    case 7:
        declaredHere = 13 - start;
        digits = declaredHere;
    }
    return digits;
}

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) { Out[id] = trail(id); }
