// What a resource, a handle or an array without a length may hold is checked wherever it is written.
// ARGS: -HV 202x
Buffer<bool2> First;  // error: should not hold `bool`
Buffer<bool2> Second; // error: should not hold `bool`

typedef __hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::contained_type(int[])]] Open; // error: incomplete

struct Empty {};
static Empty nothing[] = {}; // error: no list can give the length

[numthreads(1, 1, 1)]
void main() {}
