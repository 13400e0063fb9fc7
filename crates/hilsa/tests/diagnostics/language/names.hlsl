namespace a { static const int twin = 1; }
namespace b { static const int twin = 2; }
using namespace a;
using namespace b;

struct Lamp { float brightness; };
struct Lamp { float other; }; // error: redefinition of `Lamp`
Missing broken;               // error: unknown type name `Missing`
uint16_t narrow;              // error: needs `-enable-16bit-types`

[numthreads(1, 1, 1)]
void main() {
    Lamp lamp = {1};
    float x = lamp.brihgtness; // error: `Lamp` has no member named `brihgtness`
    float y = x + broken;
    int z = twin;              // error: declared in several namespaces
    int w = a::triplet;        // error: `a` has no member named `triplet`
    int v = 1;
    float v = 2;               // error: redefinition of `v`
    int u = main;              // error: can only be called
}
