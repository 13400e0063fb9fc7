template <typename T> T same(T a, T b) { return a; }
template <typename T> float length_of(T value) {
    return value.length; // error: `length` is not a swizzle of `float`
}
template <typename A, typename B> struct Pick {};
template <typename A> struct Pick<A, int> {};
template <typename B> struct Pick<int, B> {};
template <typename T> struct Declared;
template <int N> struct Sized {};

uint either(int x) { return 1; }
uint either(uint x) { return 2; }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    same(id, 1.0f);        // error: no matching function
    length_of(1.0f);
    Pick<int, int> pick;   // error: several partial specialisations
    Declared<int> missing; // error: is incomplete
    Sized<id> variable;    // error: must be a constant
    Sized<float> kind;     // error: must be a constant
    either(1);             // error: ambiguous
}
