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
    /// Four values of the overloaded type and a status.
    Texels,
    /// A row of a constant buffer, cut into values of the overloaded type.
    ConstantRow,
    /// Four values of the overloaded type.
    Four,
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
        mask.set(Self::NODE, feature.stages.contains(Stage::Compute));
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

/// The functions of the IR that are one operation, for floating-point, signed and unsigned operands.
fn math(op: MathOp) -> Option<[DxOp; 3]> {
    use DxOp::*;
    let any = match op {
        MathOp::Min => return Some([FMin, IMin, UMin]),
        MathOp::Max => return Some([FMax, IMax, UMax]),
        MathOp::Mad => return Some([FMad, IMad, UMad]),
        MathOp::Abs => FAbs,
        MathOp::Saturate => Saturate,
        MathOp::Floor => RoundDown,
        MathOp::Ceil => RoundUp,
        MathOp::Round => RoundToEven,
        MathOp::Trunc => RoundToZero,
        MathOp::Frac => Frc,
        MathOp::Sqrt => Sqrt,
        MathOp::Rsqrt => Rsqrt,
        MathOp::Exp2 => Exp,
        MathOp::Log2 => Log,
        MathOp::Sin => Sin,
        MathOp::Cos => Cos,
        MathOp::Tan => Tan,
        MathOp::Asin => Asin,
        MathOp::Acos => Acos,
        MathOp::Atan => Atan,
        MathOp::Sinh => Hsin,
        MathOp::Cosh => Hcos,
        MathOp::Tanh => Htan,
        MathOp::IsNan => IsNan,
        MathOp::IsInf => IsInf,
        MathOp::IsFinite => IsFinite,
        MathOp::Fma => Fma,
        MathOp::ReverseBits => Bfrev,
        MathOp::CountBits => Countbits,
        MathOp::FirstBitLow => FirstbitLo,
        MathOp::F16ToF32 => LegacyF16ToF32,
        MathOp::F32ToF16 => LegacyF32ToF16,
        MathOp::Msad => Msad,
        _ => return None,
    };
    Some([any; 3])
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
