// The compiler chooses the slot of a resource that a handle builtin binds implicitly.
// DXIL: ; Table ... t1     1
// SPIRV: OpImageFetch

typedef __hlsl_resource_t [[hlsl::resource_class(SRV)]] [[hlsl::contained_type(int)]] [[hlsl::row_access]] Table;

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int> Out;

[numthreads(1, 1, 1)]
void main() {
    Table table;
    table = __builtin_hlsl_resource_uninitializedhandle(table);
    table = __builtin_hlsl_resource_handlefromimplicitbinding(table, 0, 0, 1, 0, "Table");
    Out[0] = __builtin_hlsl_resource_getpointer(table, In[0]);
}
