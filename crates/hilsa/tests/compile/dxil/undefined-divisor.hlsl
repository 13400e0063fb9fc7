// An unwritten divisor must not become a zero, which the validator refuses. With `-Zi`, `-Od` also keeps `unused`.
// ARGS: -T cs_6_0 -Wno-uninitialized
// ARGS: -T cs_6_0 -Wno-uninitialized -Zi
RWStructuredBuffer<int2> Out;

[numthreads(1, 1, 1)]
void main() {
    int2 half_written;
    half_written.x = 3;
    uint unwritten;
    uint unused = Out[1].x / unwritten;
    Out[0] = Out[1] / half_written + Out[2] % half_written;
}
