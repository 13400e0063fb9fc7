// As in DXC's output, it is a branch.
// TARGET: dxil
// DXIL: icmp eq i32 ..., 4
// DXIL-NOT: switch
RWBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    switch (id) {
    case 4:
        Out[0] = 1;
    }
}
