typedef __hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::raw_buffer]] Bytes;
struct Holder { Bytes bytes; };
_Static_assert(__builtin_hlsl_is_intangible(Holder[2]), "");
_Static_assert(!__builtin_hlsl_is_typed_resource_element_compatible(double3), "");
_Static_assert(__builtin_hlsl_is_scalarized_layout_compatible(float2[2], float2x2), "");

typedef __hlsl_resource_t [[hlsl::is_rov]] Classless; // error: needs a `resource_class`
typedef int [[hlsl::raw_buffer]] Number;              // error: applies to a bare `__hlsl_resource_t`
static const uint size = sizeof(Holder);              // error: has no size
StructuredBuffer<Holder> holders;                     // error: cannot hold `Holder`
Texture2D<float2x2> matrices;                         // error: a scalar or a vector
ConstantBuffer<float4> bare;                          // error: holds a struct
groupshared Holder shared_holder;                     // error: cannot be `groupshared`

[numthreads(1, 1, 1)]
void main() {}
