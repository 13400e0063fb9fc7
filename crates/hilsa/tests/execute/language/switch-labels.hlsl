// A label may stand in a block of its switch, and a condition may declare a variable.
StructuredBuffer<uint> In : register(t0);    // in: 0 1 2 3
RWStructuredBuffer<uint> Out : register(u0); // out: 11 10 200 6

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint result = 0;
    switch (In[id]) {
        case 0: {
            result += 1;
            case 1: result += 10; break;
        }
        case 2:
            if (uint hundreds = In[id] * 100) result = hundreds;
            break;
        default:
            uint left = In[id];
            while (uint step = left--) result += step;
    }
    Out[id] = result;
}
