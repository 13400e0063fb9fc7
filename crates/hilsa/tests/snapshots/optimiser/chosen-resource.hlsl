// ARGS: -T cs_6_0 --dump-ir -Fo /dev/null
// An access through a resource variable is made once for each resource that it may hold.
RWBuffer<uint> Even, Odd;

[numthreads(2, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWBuffer<uint> chosen = Even;
    if (id & 1) chosen = Odd;
    chosen[0] = id;
}
