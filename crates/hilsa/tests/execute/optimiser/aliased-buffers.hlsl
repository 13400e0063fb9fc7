// A load is not reused past a store, an atomic or a loop that may have changed it.
RWStructuredBuffer<uint> Data : register(u0); // in: 1 0 0 0  out: 48 1 5 6

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    uint first = Data[0];
    Data[zero] = 5;
    uint second = Data[0];
    InterlockedAdd(Data[zero], 1);
    uint third = Data[0];
    for (uint i = 0; i < 3 + zero; ++i) Data[zero] = Data[0] * 2;
    Data[1] = first;
    Data[2] = second;
    Data[3] = third;
}
