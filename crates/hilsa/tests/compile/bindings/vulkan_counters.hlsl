// ARGS: -spirv
// An append buffer's counter follows it at once; another buffer's comes last, and only if it is stepped.
// SPIRV: OpDecorate %queue Binding 1
// SPIRV: OpDecorate %counter_var_queue Binding 2
// SPIRV: OpDecorate %stepped Binding 3
// SPIRV: OpDecorate %plain Binding 4
// SPIRV: OpDecorate %counter_var_stepped Binding 5
// SPIRV-NOT: counter_var_plain
Buffer<float> idle;
AppendStructuredBuffer<uint> queue;
RWStructuredBuffer<uint> stepped;
RWStructuredBuffer<uint> plain;

[numthreads(1, 1, 1)]
void main() { queue.Append(plain[stepped[stepped.IncrementCounter()]]); }
