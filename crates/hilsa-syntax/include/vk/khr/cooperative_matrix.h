// The matrices of SPV_KHR_cooperative_matrix, whose components are spread over the lanes of a scope.
#pragma once

#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need `-fspv-target-env=vulkan1.3`"
#endif

#include <vk/spirv.h>

template <typename Matrix> uint __builtin_spv_CooperativeMatrixLengthKHR();

namespace vk {
namespace __spirv {

enum {
    OpLoad = 61, OpStore, OpAccessChain = 65, OpCompositeConstruct = 80,
    OpConvertFToU = 109, OpConvertFToS, OpConvertSToF, OpConvertUToF, OpUConvert, OpSConvert, OpFConvert,
    OpBitcast = 124, OpSNegate = 126, OpFNegate, OpIAdd, OpFAdd, OpISub, OpFSub, OpIMul, OpFMul, OpUDiv, OpSDiv, OpFDiv,
    OpMatrixTimesScalar = 143,
    OpTypeMatrix = 4456, OpMatrixLoad, OpMatrixStore, OpMatrixMulAdd,
    FunctionClass = 7,
};

template <typename T> struct Component {
    static const bool is_float = T(0.5) != T(0);
    static const bool is_signed = !is_float && T(0) - T(1) < T(0);
};

template <typename From, typename To> struct Conversion {
    static const uint between_integers = sizeof(From) == sizeof(To) ? OpBitcast : Component<From>::is_signed ? OpSConvert : OpUConvert;
    static const uint from_integer = !Component<To>::is_float ? between_integers : Component<From>::is_signed ? OpConvertSToF : OpConvertUToF;
    static const uint from_float = Component<To>::is_float ? OpFConvert : Component<To>::is_signed ? OpConvertFToS : OpConvertFToU;
    static const uint opcode = Component<From>::is_float ? from_float : from_integer;
};
template <typename T> struct Conversion<T, T> { static const uint opcode = OpCopyObject; };

template <uint Opcode, typename Result, typename A> [[vk::ext_instruction(Opcode)]] Result apply(A a);
template <uint Opcode, typename Result, typename A, typename B> [[vk::ext_instruction(Opcode)]] Result apply(A a, B b);

template <typename T, typename Matrix>
[[vk::ext_instruction(OpAccessChain)]] Pointer<FunctionClass, T> component([[vk::ext_reference]] Matrix matrix, uint index);

template <typename A, typename B, typename C>
[[vk::ext_instruction(OpMatrixMulAdd)]] C multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);

// Each access has three forms: to a buffer's element, the same made coherent within a scope, and through a pointer.
#define __HLSL_ELEMENT [[vk::ext_reference]] T element
#define __HLSL_LAYOUT uint layout, uint stride, [[vk::ext_literal]] uint access
template <typename M, typename T> [[vk::ext_instruction(OpMatrixLoad)]] M load(__HLSL_ELEMENT, __HLSL_LAYOUT);
template <typename M, typename T> [[vk::ext_instruction(OpMatrixLoad)]] M load(__HLSL_ELEMENT, __HLSL_LAYOUT, uint scope);
template <typename M, typename P> [[vk::ext_instruction(OpMatrixLoad)]] M load_at(P pointer, __HLSL_LAYOUT, uint scope);
template <typename M, typename T> [[vk::ext_instruction(OpMatrixStore)]] void store(__HLSL_ELEMENT, M matrix, __HLSL_LAYOUT);
template <typename M, typename T> [[vk::ext_instruction(OpMatrixStore)]] void store(__HLSL_ELEMENT, M matrix, __HLSL_LAYOUT, uint scope);
template <typename M, typename P> [[vk::ext_instruction(OpMatrixStore)]] void store_at(P pointer, M matrix, __HLSL_LAYOUT, uint scope);
#undef __HLSL_ELEMENT
#undef __HLSL_LAYOUT

static const uint Visible = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint Available = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

}

namespace khr {

template <typename T, Scope Lanes, uint Rows, uint Columns, CooperativeMatrixUse Use>
struct CooperativeMatrix {
    using SpirvMatrixType = SpirvOpaqueType<__spirv::OpTypeMatrix, T, integral_constant<uint, Lanes>,
        integral_constant<uint, Rows>, integral_constant<uint, Columns>, integral_constant<uint, Use> >;
    static const bool hasSignedIntegerComponentType = __spirv::Component<T>::is_signed;

    // CooperativeMatrixKHR and VulkanMemoryModel.
    [[vk::ext_extension("SPV_KHR_cooperative_matrix"), vk::ext_capability(6022), vk::ext_capability(5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix __wrap(SpirvMatrixType matrix) {
        CooperativeMatrix wrapped;
        wrapped._matrix = matrix;
        return wrapped;
    }

    template <uint OfIntegers, uint OfFloats, typename Operand> CooperativeMatrix __with(Operand operand) {
        return __wrap(__spirv::apply<__spirv::Component<T>::is_float ? OfFloats : OfIntegers, SpirvMatrixType>(_matrix, operand));
    }

    static CooperativeMatrix Splat(T value) { return __wrap(__spirv::apply<__spirv::OpCompositeConstruct, SpirvMatrixType>(value)); }

    // The components that this lane holds, in no stated order.
    static uint GetLength() { return __builtin_spv_CooperativeMatrixLengthKHR<SpirvMatrixType>(); }
    T Get(uint index) { return __spirv::apply<__spirv::OpLoad, T>(__spirv::component<T>(_matrix, index)); }
    void Set(T value, uint index) { __spirv::apply<__spirv::OpStore, void>(__spirv::component<T>(_matrix, index), value); }

    template <typename To> CooperativeMatrix<To, Lanes, Rows, Columns, Use> cast() {
        typedef CooperativeMatrix<To, Lanes, Rows, Columns, Use> Result;
        return Result::__wrap(__spirv::apply<__spirv::Conversion<T, To>::opcode, typename Result::SpirvMatrixType>(_matrix));
    }

    CooperativeMatrix negate() {
        return __wrap(__spirv::apply<__spirv::Component<T>::is_float ? __spirv::OpFNegate : __spirv::OpSNegate, SpirvMatrixType>(_matrix));
    }

    // Component by component.
    CooperativeMatrix operator+(CooperativeMatrix other) { return __with<__spirv::OpIAdd, __spirv::OpFAdd>(other._matrix); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return __with<__spirv::OpISub, __spirv::OpFSub>(other._matrix); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return __with<__spirv::OpIMul, __spirv::OpFMul>(other._matrix); }
    CooperativeMatrix operator*(T factor) { return __with<__spirv::OpMatrixTimesScalar, __spirv::OpMatrixTimesScalar>(factor); }
    CooperativeMatrix operator/(CooperativeMatrix other) {
        return __with<hasSignedIntegerComponentType ? __spirv::OpSDiv : __spirv::OpUDiv, __spirv::OpFDiv>(other._matrix);
    }

    // `Access` is a `MemoryAccessMask`, and the stride counts elements of the buffer or array.
    template <uint Access, CooperativeMatrixLayout Layout, typename Buffer>
    static CooperativeMatrix Load(Buffer buffer, uint index, uint stride) {
        return __wrap(__spirv::load<SpirvMatrixType>(buffer[index], Layout, stride, Access));
    }
    template <uint Access, CooperativeMatrixLayout Layout, typename E>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> buffer, uint index, uint stride) {
        return __wrap(__spirv::load<SpirvMatrixType>(buffer[index], Layout, stride, Access | __spirv::Visible, ScopeQueueFamily));
    }
    template <uint Access, CooperativeMatrixLayout Layout, typename Pointer>
    static CooperativeMatrix Load(Pointer first, uint stride) {
        return __wrap(__spirv::load_at<SpirvMatrixType>(first, Layout, stride, Access | __spirv::Visible, ScopeWorkgroup));
    }
    template <uint Access, CooperativeMatrixLayout Layout, typename E>
    void Store(RWStructuredBuffer<E> buffer, uint index, uint stride) {
        __spirv::store(buffer[index], _matrix, Layout, stride, Access);
    }
    template <uint Access, CooperativeMatrixLayout Layout, typename E>
    void CoherentStore(globallycoherent RWStructuredBuffer<E> buffer, uint index, uint stride) {
        __spirv::store(buffer[index], _matrix, Layout, stride, Access | __spirv::Available, ScopeQueueFamily);
    }
    template <uint Access, CooperativeMatrixLayout Layout, typename Pointer>
    void Store(Pointer first, uint stride) {
        __spirv::store_at(first, _matrix, Layout, stride, Access | __spirv::Available, ScopeWorkgroup);
    }

    // The same without a mask.
    template <CooperativeMatrixLayout Layout, typename Buffer>
    static CooperativeMatrix Load(Buffer buffer, uint index, uint stride) { return Load<0, Layout>(buffer, index, stride); }
    template <CooperativeMatrixLayout Layout, typename E>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<E> buffer, uint index, uint stride) {
        return CoherentLoad<0, Layout>(buffer, index, stride);
    }
    template <CooperativeMatrixLayout Layout, typename Pointer>
    static CooperativeMatrix Load(Pointer first, uint stride) { return Load<0, Layout>(first, stride); }
    template <CooperativeMatrixLayout Layout, typename E>
    void Store(RWStructuredBuffer<E> buffer, uint index, uint stride) { Store<0, Layout>(buffer, index, stride); }
    template <CooperativeMatrixLayout Layout, typename E>
    void CoherentStore(globallycoherent RWStructuredBuffer<E> buffer, uint index, uint stride) {
        CoherentStore<0, Layout>(buffer, index, stride);
    }
    template <CooperativeMatrixLayout Layout, typename Pointer>
    void Store(Pointer first, uint stride) { Store<0, Layout>(first, stride); }
};

template <typename T, Scope Lanes, uint Rows, uint Columns>
using CooperativeMatrixA = CooperativeMatrix<T, Lanes, Rows, Columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope Lanes, uint Rows, uint Columns>
using CooperativeMatrixB = CooperativeMatrix<T, Lanes, Rows, Columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope Lanes, uint Rows, uint Columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, Lanes, Rows, Columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// `a * b + c`. The four lowest operand bits say that each of the matrices is signed.
#define __HLSL_MULTIPLY_ADD(name, operands)                                                                           \
    template <typename T, Scope Lanes, uint Rows, uint Columns, uint Inner>                                           \
    CooperativeMatrixAccumulator<T, Lanes, Rows, Columns> name(CooperativeMatrixA<T, Lanes, Rows, Inner> a,           \
        CooperativeMatrixB<T, Lanes, Inner, Columns> b, CooperativeMatrixAccumulator<T, Lanes, Rows, Columns> c) {    \
        const uint signs = __spirv::Component<T>::is_signed ? 0xF : 0;                                                \
        c._matrix = __spirv::multiply_add(a._matrix, b._matrix, c._matrix, signs | operands);                         \
        return c;                                                                                                     \
    }
__HLSL_MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, CooperativeMatrixOperandsMaskNone)
__HLSL_MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
#undef __HLSL_MULTIPLY_ADD

}
}
