// What a block declares or uses ends with it, and is not seen by a template that is instantiated inside it.
RWStructuredBuffer<uint> Out : register(u0); // out: 2 1 10 20 7 6

static const uint shared_name = 7;
template <typename T> struct Peek { static const uint value = shared_name; };
namespace a { static const uint pick = 10; }
namespace b { static const uint pick = 20; }

template <typename T> T doubled(T x) {
    const uint factor = 2;
    using Wide = vector<T, 2>;
    struct Local {
        Wide pair;
        T get() { return pair.y * factor; }
    };
    Local local = {x, x};
    return local.get();
}

[numthreads(1, 1, 1)]
void main() {
    uint shared_name = 1;
    {
        uint shared_name = 2;
        Out[0] = shared_name;
    }
    Out[1] = shared_name;
    { using namespace a; Out[2] = pick; }
    { using namespace b; Out[3] = pick; }
    Out[4] = Peek<int>::value;
    Out[5] = doubled(3u);
}
