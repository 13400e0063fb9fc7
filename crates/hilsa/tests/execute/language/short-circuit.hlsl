// From HLSL 2021 on, an operand that cannot change the result is not evaluated. Before, all are.
// ARGS: -HV 2021
// ARGS: -HV 2018
StructuredBuffer<uint> In : register(t0);    // in: 0 1
RWStructuredBuffer<uint> Out : register(u0); // out: 0 1 1 1

static uint Calls;
bool counted() { return ++Calls > 0; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0] && counted();
    Out[1] = In[1] || counted();
    Out[2] = In[1] ? counted() : counted();
    Out[3] = Calls == (__HLSL_VERSION >= 2021 ? 1 : 4);
}
