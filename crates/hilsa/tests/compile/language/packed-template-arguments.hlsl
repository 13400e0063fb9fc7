// How a matrix is packed does not make another instance of a template.
template <typename T> struct Rows { static const uint value = 0; };
template <> struct Rows<float3x4> { static const uint value = 3; };
#pragma pack_matrix(row_major)
typedef column_major float3x4 Columns;
static float3x4 transform;

_Static_assert(Rows<float3x4>::value == 3, "");
_Static_assert(Rows<Columns>::value == 3, "");
_Static_assert(Rows<__decltype(transform)>::value == 3, "");

template <typename T> struct Kind { static uint get() { return 1; } };
template <> uint Kind<float>::get() { return 2; }

float unreached() {
    float pair[2] = {1, 2};
    while (false) pair[2] = 0;
    return pair[0];
    return pair[3];
}

[numthreads(1, 1, 1)]
void main() { Kind<float>::get(); }
