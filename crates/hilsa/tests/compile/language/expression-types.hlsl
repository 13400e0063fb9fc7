// ARGS: -enable-16bit-types
// What type each operator gives. The assertions are the test.
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
#define HAS_TYPE(expression, ...) _Static_assert(Same<__decltype(expression), __VA_ARGS__ >::value, #expression)

enum Flag { SET = 1 };
static bool b;
static int i;
static uint u;
static int64_t l;
static half h;
static float2x3 m;
static int row[2];

HAS_TYPE(b + b, int);
HAS_TYPE(-b, int);
HAS_TYPE(i + u, uint);
HAS_TYPE(u + l, uint64_t);
HAS_TYPE(l + h, half);
HAS_TYPE(h * 2.0, half);
HAS_TYPE(i * 2.0, float);
HAS_TYPE(i << l, int);
HAS_TYPE(i.xxx < h, bool3);
HAS_TYPE(m * i, float2x3);
HAS_TYPE(!m, bool2x3);
HAS_TYPE(b ? i : h.xx, half2);
HAS_TYPE(SET | SET, Flag);
HAS_TYPE(SET + 1, int);
HAS_TYPE(1ul, uint);
HAS_TYPE(1ll, int64_t);

// An element is a reference, which template libraries tell apart from its value.
_Static_assert(!Same<__decltype(row[0]), int>::value, "");
_Static_assert(!Same<min16float, half>::value, "");

[numthreads(1, 1, 1)]
void main() {}
