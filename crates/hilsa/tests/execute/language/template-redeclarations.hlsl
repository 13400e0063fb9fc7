// A function template finds its own definition, also among overloads that differ only in a condition.
RWStructuredBuffer<uint> Out : register(u0); // out: 4 8 4 5 1 2

template <bool Holds> struct If {};
template <> struct If<true> { using type = uint; };

template <typename T> typename If<sizeof(T) == 4>::type size(T x);
template <typename T> typename If<sizeof(T) == 8>::type size(T x);
template <typename T, uint Extra = 5> uint extra(T x);
template <typename T> uint count();

uint early() { return count<int>(); }
uint2 sizes(uint x) { return uint2(size(x), size(x.xx)); }

template <typename U> typename If<sizeof(U) == 8>::type size(U x) { return 8; }
template <typename U> typename If<sizeof(U) == 4>::type size(U x) { return 4; }
template <typename T, uint Extra> uint extra(T x) { return Extra; }
template <typename T> uint count() {
    static uint calls = 0;
    return ++calls;
}

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = sizes(id).x;
    Out[1] = sizes(id).y;
    Out[2] = size(id);
    Out[3] = extra(id);
    Out[4] = early();
    Out[5] = count<int>();
}
