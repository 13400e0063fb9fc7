RWBuffer<uint> Out : register(u0); // out: 104 105 0 3 1 3 169

template <typename T, uint N> uint size(T text[N]) { return N; }

[numthreads(3, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = "hi"[lane];
    Out[3] = size("hi");
    Out[4] = "a\n"[1] == '\n';
    Out[5] = size("\xC3\xA9");
    Out[6] = "é"[1];
}
