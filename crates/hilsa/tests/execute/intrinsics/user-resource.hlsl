// A resource written in HLSL reads, writes and counts through the handle builtins.

struct Stack {
    __hlsl_resource_t [[hlsl::resource_class(UAV)]] [[hlsl::raw_buffer]] [[hlsl::contained_type(int)]] handle;

    void push(int value) {
        uint top = __builtin_hlsl_buffer_update_counter(handle, 1);
        __builtin_hlsl_resource_getpointer(handle, top) = value;
    }
};

typedef __hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::contained_type(int)]] [[hlsl::row_access]] Table;

Stack Numbers : register(u0);
// RWStructuredBuffer<int> register(u0) counter-in: 1  counter-out: 2  out: _ 42
// Buffer<int> register(t1) in: 41 42

[numthreads(1, 1, 1)]
void main() {
    Table table;
    table = __builtin_hlsl_resource_handlefrombinding(table, 1, 0, 1, 0, "Table");
    Numbers.push(__builtin_hlsl_resource_getpointer(table, 1));
}
