// The bundled header's methods instantiate, and a product's extents must agree.
// TARGET: spirv

#include <vk/khr/cooperative_matrix.h>
using namespace vk::khr;

globallycoherent RWStructuredBuffer<int> Data;
StructuredBuffer<float> Weights;
groupshared int Tile[256];
static const vk::CooperativeMatrixLayout ByRows = vk::CooperativeMatrixLayoutRowMajorKHR;

[numthreads(64, 1, 1)]
void main() {
    using A = CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 8>;
    using B = CooperativeMatrixB<int, vk::ScopeSubgroup, 8, 16>;
    using C = CooperativeMatrixAccumulator<int, vk::ScopeSubgroup, 16, 16>;
    using Real = CooperativeMatrixAccumulator<float, vk::ScopeSubgroup, 16, 16>;

    A a = A::CoherentLoad<ByRows>(Data, 0, 16);
    B b = B::Load<ByRows>(vk::GetGroupSharedAddress(Tile[0]), 16);
    C c = cooperativeMatrixSaturatingMultiplyAdd(a, b, C::Splat(0));
    c = (c * 2 + c - c / c).negate() * c;
    c.Set(c.Get(0), C::GetLength() - 1);
    c.CoherentStore<ByRows>(Data, 0, 16);
    (c.cast<float>() / Real::Load<ByRows>(Weights, 0, 16)).cast<int>().Store<ByRows>(Data, 0, 16);
    cooperativeMatrixMultiplyAdd(a, a, c); // error: no matching function
}
