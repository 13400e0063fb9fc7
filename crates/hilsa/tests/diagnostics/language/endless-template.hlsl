template <int N> struct Deeper { static const int value = Deeper<N + 1>::value; }; // error: nest deeper than the limit

[numthreads(1, 1, 1)]
void main() { int x = Deeper<0>::value; }
