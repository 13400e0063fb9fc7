// Specialisation, substitution failure, aliases, and members that are defined outside their template.
RWStructuredBuffer<uint> Out : register(u0); // out: 120 1 0 3 6 1 2 9 42 11 5

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> struct Void { using type = void; };
template <typename T, typename = void> struct HasKey { static const bool value = false; };
template <typename T> struct HasKey<T, typename Void<typename T::Key>::type> { static const bool value = true; };
struct Keyed { using Key = uint; };

template <typename T> struct Extent { static const uint value = 0; };
template <typename T, int N> struct Extent<vector<T, N> > { static const uint value = N; };
template <typename T, uint N> struct Extent<T[N]> { static const uint value = N * Extent<T>::value; };

template <bool Holds, typename T> struct If {};
template <typename T> struct If<true, T> { using type = T; };
template <bool Holds> using UintIf = typename If<Holds, uint>::type;
template <typename T> UintIf<sizeof(T) == 4> width(T x) { return 1; }
template <typename T> UintIf<sizeof(T) == 8> width(T x) { return 2; }

template <typename T> struct Counter {
    T total;
    void add(T amount);
    template <uint Times> T scaled() { return total * Times; }
    T never_called() { return total.no_such_member; }
};
template <typename T> void Counter<T>::add(T amount) { total += amount; }

template <typename T> uint answer() { return 0; }
template <> uint answer<bool>() { return 42; }

template <template <uint> class Sequence> uint sum() { return Sequence<3>::value + 5; }
template <typename T> static const uint size_plus_one = sizeof(T) + 1;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = Factorial<5>::value;
    Out[1] = HasKey<Keyed>::value;
    Out[2] = HasKey<float>::value;
    Out[3] = Extent<int3>::value;
    Out[4] = Extent<float2[3]>::value;
    Out[5] = width(id);
    Out[6] = width(id.xx);
    Counter<uint> counter = {1};
    counter.add(2);
    Out[7] = counter.scaled<3>();
    Out[8] = answer<bool>();
    Out[9] = sum<Factorial>();
    Out[10] = size_plus_one<float>;
}
