// A template keeps the meaning that names had where it was defined, whatever is declared later or in its base.
RWStructuredBuffer<uint> Out : register(u0); // out: 1 7 3 4 5 6

uint pick(float x) { return 1; }
namespace inner {
template <typename T> uint early(T x) { return pick(x); }
uint pick(uint x) { return 2; }
}

template <typename T> struct Holder { static const uint N = 100; };
template <typename T, uint N> struct Derived : Holder<T> { static uint get() { return N; } };

namespace a { uint both(int x) { return 3; } }
namespace b { uint both(float x) { return 4; } }
using namespace a;
using namespace b;

struct Light { uint power; };
struct Scene { Light Light; };
static const uint shadowed = 100;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Out[0] = inner::early(id);
    Out[1] = Derived<int, 7>::get();
    Out[2] = both(int(id));
    Out[3] = both(float(id));
    Scene scene = {5};
    Out[4] = scene.Light.power;
    uint shadowed = ::shadowed - 94;
    Out[5] = shadowed;
}
