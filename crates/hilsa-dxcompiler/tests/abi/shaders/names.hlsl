// ARGS: -T ps_6_0

enum Plain { First, Second };
enum Signed { Below = -1 };
enum class Scoped { Only };
namespace Math { template <typename T> struct Base { T value; }; }
template <typename T, int Count> struct Box { T items[Count]; };
class Lamp { float power; };

struct Derived : Math::Base<uint> {
    Plain plain;
    Signed negative;
    Scoped scoped;
    Box<Box<float2, 1>, 2> nested;
    Lamp lamp;
};

ConstantBuffer<Derived> Bound;
StructuredBuffer<Derived> Listed;
cbuffer Loose { namespace Inner { Plain choice; } }

float4 main() : SV_Target { return Bound.value + Listed[0].nested.items[1].items[0].x + Inner::choice; }
