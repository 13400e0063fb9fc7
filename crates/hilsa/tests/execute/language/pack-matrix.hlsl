// `#pragma pack_matrix` fixes a matrix where it is named, also in a typedef, but not if a template supplies the type.
#pragma pack_matrix(row_major)
typedef uint2x2 Rows;
template <typename T> struct Holder { T supplied; };
#pragma pack_matrix(column_major)

cbuffer Constants : register(b0) { // in: 1 2 _ _ 3 4 _ _ 5 6 _ _ 7 8 _ _
    Rows rows;
    Holder<uint2x2> holder;
};
RWStructuredBuffer<uint> Out : register(u0); // out: 2 7

[numthreads(1, 1, 1)]
void main() {
    Out[0] = rows[0][1];
    Out[1] = holder.supplied[0][1];
}
