//! The `dx.op` functions, and how the IR holds calls of them.

mod table;

use bitflags::bitflags;
use hilsa_bitcode::Attribute;
use hilsa_core::op::MathOp;
use hilsa_core::{Feature, Scalar, Stage};
use hilsa_ir::{Effect, Function, Op, Value};

pub(crate) use table::DxOp;

/// Builds a vector or matrix from its parts. Unlike [`Op::Construct`], nothing rewrites it as other vector operations.
pub(crate) const ASSEMBLE: Op = Op::Native(u16::MAX, Effect::Pure);

pub(crate) struct Row {
    /// The function's name between `dx.op.` and its overload. Operations with one signature may share it.
    pub name: &'static str,
    /// Those after the opcode.
    pub params: &'static [Slot],
    pub result: Slot,
    pub behaviour: Behaviour,
    pub feature: Feature,
}

/// The type of an operation's parameter or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Void,
    /// The type by which the function is overloaded.
    T,
    I1,
    I8,
    I32,
    /// An `i32` that offsets a texel's coordinate.
    Offset,
    F16,
    F32,
    Handle,
    /// Four values of the overloaded type, or one vector, and a status.
    Texels,
    /// A row of a constant buffer, cut into values of the overloaded type.
    ConstantRow,
    /// Four values of the overloaded type.
    Four,
    /// One component of the overloaded vector.
    Component,
    Hit,
    NodeOutput,
    NodeRecords,
    NodeOutputInfo,
    NodeRecordsInfo,
    Binding,
    Ballot,
    Properties,
    Dimensions,
    SamplePosition,
    SplitDouble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Pure,
    /// Reads what was given to the shader.
    Input,
    /// Reads the resource that is its first operand.
    Resource,
    /// Reads what other operations change.
    State,
    /// Takes differences across a quad, of its operand or to read a texture.
    Derivative,
    Gradient,
    /// Reads what depends on the lane's place in the flow of control.
    Lane,
    Wave,
    Writes,
    Barrier,
    Ends,
}

impl Behaviour {
    /// `writable` says whether the first operand is a writable resource.
    pub fn effect(self, writable: bool) -> Effect {
        match self {
            Self::Pure => Effect::Pure,
            Self::Resource if writable => Effect::ReadsMemory,
            Self::Input | Self::Resource => Effect::ReadsConstant,
            Self::State => Effect::ReadsMemory,
            Self::Derivative | Self::Gradient | Self::Lane | Self::Wave => Effect::Convergent,
            Self::Writes | Self::Barrier | Self::Ends => Effect::Writes,
        }
    }

    pub fn attributes(self) -> &'static [Attribute] {
        use Attribute::*;
        match self {
            Self::Pure | Self::Input | Self::Derivative => &[NoUnwind, ReadNone],
            Self::Resource | Self::State | Self::Gradient | Self::Lane => &[NoUnwind, ReadOnly],
            Self::Wave | Self::Writes => &[NoUnwind],
            Self::Barrier => &[NoDuplicate, NoUnwind],
            Self::Ends => &[NoReturn, NoUnwind],
        }
    }
}

bitflags! {
    /// One bit for each of DXIL's kinds of shader.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct StageMask: u32 {
        const LIBRARY = 1 << 6;
        const NODE = 1 << 15;
        const _ = (1 << 16) - 1;
    }
}

impl StageMask {
    /// Where a feature may be used.
    pub fn having(feature: Feature) -> Self {
        let stages = Stage::all().filter(|&stage| feature.stages.contains(stage)).map(|stage| Self::of(Some(stage)));
        let mut mask: Self = stages.collect();
        mask.set(Self::LIBRARY, feature.in_exports);

        mask
    }

    pub fn of(stage: Option<Stage>) -> Self {
        Self::from_bits_retain(1 << shader_kind(stage))
    }
}

/// DXIL's number for a stage, or for a library.
pub(crate) fn shader_kind(stage: Option<Stage>) -> u32 {
    const LIBRARY: u32 = 6;
    stage.map_or(LIBRARY, |stage| stage as u32 + u32::from(stage as u32 >= LIBRARY))
}

/// Pairs each function of the IR that is one operation with it, for floating-point, signed and unsigned operands.
macro_rules! math {
    ($($math:ident => $operations:expr,)*) => {
        const MATH: &[MathOp] = &[$(MathOp::$math,)*];

        fn math(op: MathOp) -> Option<[DxOp; 3]> {
            use DxOp::*;
            match op {
                $(MathOp::$math => Some($operations),)*
                _ => None,
            }
        }
    };
}

math! {
    Min => [FMin, IMin, UMin],
    Max => [FMax, IMax, UMax],
    Mad => [FMad, IMad, UMad],
    Abs => [FAbs; 3],
    Saturate => [Saturate; 3],
    Floor => [RoundDown; 3],
    Ceil => [RoundUp; 3],
    Round => [RoundToEven; 3],
    Trunc => [RoundToZero; 3],
    Frac => [Frc; 3],
    Sqrt => [Sqrt; 3],
    Rsqrt => [Rsqrt; 3],
    Exp2 => [Exp; 3],
    Log2 => [Log; 3],
    Sin => [Sin; 3],
    Cos => [Cos; 3],
    Tan => [Tan; 3],
    Asin => [Asin; 3],
    Acos => [Acos; 3],
    Atan => [Atan; 3],
    Sinh => [Hsin; 3],
    Cosh => [Hcos; 3],
    Tanh => [Htan; 3],
    IsNan => [IsNan; 3],
    IsInf => [IsInf; 3],
    IsFinite => [IsFinite; 3],
    Fma => [Fma; 3],
    ReverseBits => [Bfrev; 3],
    CountBits => [Countbits; 3],
    FirstBitLow => [FirstbitLo; 3],
    F16ToF32 => [LegacyF16ToF32; 3],
    F32ToF16 => [LegacyF32ToF16; 3],
    Msad => [Msad; 3],
}

impl DxOp {
    /// The operation that an instruction of a legalised function calls, if any.
    #[inline(always)]
    pub fn of(function: &Function, value: Value) -> Option<Self> {
        match function[value].op {
            Op::Native(code, _) => Self::from_code(code),
            Op::Math(op) => Self::of_math(op, function[function.args(value)[0]].ty.component()),
            _ => None,
        }
    }

    #[inline(never)]
    fn of_math(op: MathOp, operand: Scalar) -> Option<Self> {
        Some(math(op)?[usize::from(operand.is_integer()) + usize::from(operand.is_unsigned())])
    }

    /// The IR's function that it is, and whether that takes its integers as signed.
    pub fn as_math(self) -> Option<(MathOp, bool)> {
        MATH.iter().find_map(|&op| {
            let [_, _, unsigned] = math(op).filter(|forms| forms.contains(&self))?;
            Some((op, self != unsigned))
        })
    }

    pub fn is_wave(self) -> bool {
        self.row().behaviour == Behaviour::Wave || matches!(self, Self::WaveGetLaneIndex | Self::WaveGetLaneCount)
    }

    /// Whether its result, or its ever ending, depends on which lanes run it together.
    pub fn is_convergent(self) -> bool {
        self.uses_derivatives() || matches!(self.row().behaviour, Behaviour::Wave | Behaviour::Barrier)
    }

    pub fn uses_derivatives(self) -> bool {
        matches!(self.row().behaviour, Behaviour::Derivative | Behaviour::Gradient)
    }

    /// The positions of the three texel offsets among the operands of a sample or a load.
    pub fn offsets(self) -> Option<std::ops::Range<usize>> {
        let first = self.row().params.iter().position(|&slot| slot == Slot::Offset)?;
        Some(first..first + 3)
    }
}
