// ARGS: -HV 202x
// Template libraries test for members by trying expressions on made-up values.
template <typename T> T made_up();
template <typename T> struct Void { using type = void; };

template <typename T, typename = void> struct CanGet { static const bool value = false; };
template <typename T> struct CanGet<T, typename Void<__decltype(made_up<T>().template get<uint>(made_up<uint>()))>::type> {
    static const bool value = true;
};
template <typename T, typename = void> struct CanCreate { static const bool value = false; };
template <typename T> struct CanCreate<T, typename Void<__decltype(T::create())>::type> {
    static const bool value = true;
};

struct Source {
    template <typename T> void get(inout T value) {}
    static uint create() { return 1; }
};
struct Other {
    uint create() { return 2; }
};

_Static_assert(CanGet<Source>::value && !CanGet<Other>::value, "");
_Static_assert(CanCreate<Source>::value && !CanCreate<Other>::value, "");

template <typename T> struct Sink { static void drain(inout T value) { value = 0; } };
template <typename T> void pour(T value) { Sink<T>::drain(value + 1); }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) { pour(id); }
