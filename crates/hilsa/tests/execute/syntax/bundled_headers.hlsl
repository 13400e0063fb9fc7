// ARGS: -T cs_6_6
// ARGS: -T cs_6_6 -enable-16bit-types
#include <vector_utils>
#include <enable_if>
#include <type_traits>
#include <dx\linalg.h>

StructuredBuffer<uint4> In : register(t0);     // in: 1 2 3 4
RWStructuredBuffer<uint2> Out : register(u0);  // out: 2 3  1 2

_Static_assert(hlsl::is_same<hlsl::strip_vector_type<int3>::type, int>::value, "");
_Static_assert(hlsl::is_vector<float2>::value && !hlsl::is_vector<float>::value, "");
_Static_assert(hlsl::is_signed<float>::value && !hlsl::is_signed<uint64_t>::value, "");
_Static_assert(hlsl::is_arithmetic<uint>::value && !hlsl::is_arithmetic<bool>::value, "");
_Static_assert(hlsl::is_arithmetic_vector<half4>::value && !hlsl::is_arithmetic_vector<bool2>::value, "");

[numthreads(1, 1, 1)]
void main() {
  Out[0] = hlsl::slice<1, 2>(In[0]);
  Out[1] = hlsl::slice<2>(In[0]);
}
