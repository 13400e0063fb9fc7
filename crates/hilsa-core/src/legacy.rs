//! What DXC settles in its own way, often differently on its two targets. Shaders have come to rely on it, so hilsa
//! does the same up to HLSL 2021. HLSL 202x has one meaning on both targets.

use crate::{Dialect, LanguageVersion, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legacy {
    /// Outputs, structs and arrays are evaluated first, and then the other arguments from right to left.
    ArgumentsRightToLeft,
    /// What a callee does not write to an `out` parameter stays as it was.
    OutputsKeepValue,
    /// An `out` or `inout` argument in memory that other threads see is not copied.
    SharedOutputsByReference,
    /// `[unroll(N)]` ends some loops after `N` iterations.
    UnrollCountEndsLoop,
    /// `pow` multiplies for a small whole exponent, as in FXC.
    PowMultiplies,
    /// An enum that names no type is an `int` outside bit-fields, even if it has no negative value.
    SignedEnums,
    /// An operator on two values of one enum works in its underlying type. Beside another type, an enum that names
    /// none is an `int`, however large its values.
    EnumPromotion,
    /// Every matrix in a byte-address buffer has one order, whatever is declared.
    FixedByteBufferOrder,
    /// A floating-point operand of an atomic is converted to the type of the intrinsic, not of the destination.
    AtomicOperandTypes,
    /// A variable that a loop declares without a value has that of the last iteration.
    LocalsKeepValue,
    /// The mantissa of `frexp` has no sign, as in FXC.
    UnsignedMantissa,
    /// A `unorm` or `snorm` varying is not interpolated unless it asks to be.
    FlatNormalizedVaryings,

    // HLSL 202x keeps these, which decide what compiles and where data lies, not what is computed.
    /// Of several registers that each name a profile, the first one counts, not the last.
    FirstProfiledRegister,
    /// A texture method of another stage is an error even in code that optimisation removes.
    DeadSamplingIsError,
    /// `-Zpr` does not reach byte-address buffers.
    ByteBuffersIgnoreZpr,
    /// Stores to `groupshared` memory that nothing reads are dropped, and with them the uses of resources.
    UnreadSharedMemoryIsDead,
}

/// Each behaviour with its target, if only one has it, and the last version that does. In the order of the enum.
const BEHAVIOURS: [(Legacy, Option<Target>, LanguageVersion); 16] = {
    use LanguageVersion::{V202x, V2016, V2021};
    use Target::{Dxil, Spirv};
    [
        (Legacy::ArgumentsRightToLeft, Some(Dxil), V2021),
        (Legacy::OutputsKeepValue, None, V2021),
        (Legacy::SharedOutputsByReference, Some(Spirv), V2021),
        (Legacy::UnrollCountEndsLoop, Some(Dxil), V2021),
        (Legacy::PowMultiplies, Some(Dxil), V2016),
        (Legacy::SignedEnums, Some(Spirv), V2021),
        (Legacy::EnumPromotion, None, V2021),
        (Legacy::FixedByteBufferOrder, Some(Spirv), V2021),
        (Legacy::AtomicOperandTypes, Some(Dxil), V2021),
        (Legacy::LocalsKeepValue, None, V2021),
        (Legacy::UnsignedMantissa, Some(Dxil), V2021),
        (Legacy::FlatNormalizedVaryings, Some(Dxil), V2021),
        (Legacy::FirstProfiledRegister, Some(Spirv), V202x),
        (Legacy::DeadSamplingIsError, Some(Spirv), V202x),
        (Legacy::ByteBuffersIgnoreZpr, Some(Spirv), V202x),
        (Legacy::UnreadSharedMemoryIsDead, Some(Spirv), V202x),
    ]
};

impl Dialect {
    pub fn has(self, behaviour: Legacy) -> bool {
        let (listed, target, last) = BEHAVIOURS[behaviour as usize];
        debug_assert_eq!(listed, behaviour);
        self.version <= last && target.is_none_or(|target| target == self.target)
    }
}
