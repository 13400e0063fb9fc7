//! Mathematical functions and derivatives. Those that SPIR-V lacks have been expanded before.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, DerivativeOp, MathOp};
use hilsa_ir::{Flags, Op, TypeId, Value};
use spirv::{Capability, GlslStd450Op as Glsl, Op as Opcode, Word};

use super::{Body, Marks};
use crate::writer::Words;

/// The functions of `GLSL.std.450` that take floating-point numbers alone.
fn float_function(op: MathOp) -> Option<Glsl> {
    macro_rules! table {
        ($($op:ident => $function:ident),*; $($same:ident),*) => {
            match op {
                $(MathOp::$op => Some(Glsl::$function),)*
                $(MathOp::$same => Some(Glsl::$same),)*
                _ => None,
            }
        };
    }
    table! {
        Round => RoundEven, Frac => Fract, Rsqrt => InverseSqrt, Lerp => FMix, Mad => Fma;
        Floor, Ceil, Trunc, Sqrt, Exp, Exp2, Log, Log2, Pow, Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh,
        Fma, Step, SmoothStep, Degrees, Radians, Length, Distance, Normalize, Cross, Reflect, Refract, FaceForward,
        Determinant
    }
}

/// For floating-point numbers that may be NaN, for those that may not, and for signed and unsigned integers.
const BY_TYPE: [(MathOp, [Glsl; 4]); 7] = {
    use Glsl::*;
    [
        (MathOp::Min, [NMin, FMin, SMin, UMin]),
        (MathOp::Max, [NMax, FMax, SMax, UMax]),
        (MathOp::Clamp, [NClamp, FClamp, SClamp, UClamp]),
        (MathOp::Abs, [FAbs, FAbs, SAbs, SAbs]),
        (MathOp::Sign, [FSign, FSign, SSign, SSign]),
        (MathOp::FirstBitHigh, [FindUMsb, FindUMsb, FindSMsb, FindUMsb]),
        (MathOp::FirstBitLow, [FindILsb; 4]),
    ]
};

/// The functions that are one instruction of the core set.
const CORE: [(MathOp, Opcode); 9] = [
    (MathOp::IsNan, Opcode::IsNan),
    (MathOp::IsInf, Opcode::IsInf),
    (MathOp::Any, Opcode::Any),
    (MathOp::All, Opcode::All),
    (MathOp::CountBits, Opcode::BitCount),
    (MathOp::ReverseBits, Opcode::BitReverse),
    (MathOp::Transpose, Opcode::Transpose),
    (MathOp::Dot, Opcode::Dot),
    (MathOp::Fmod, Opcode::FRem),
];

const GLSL: &str = "GLSL.std.450";
const F32X2: TypeId = TypeId::vector(Scalar::F32, 2);

impl Body<'_, '_> {
    pub(super) fn glsl(&mut self, function: Glsl, ty: TypeId, operands: &[Word]) -> Word {
        let mut all = Words::from_slice(&[self.module.out.instruction_set(GLSL), function as Word]);
        all.extend_from_slice(operands);
        if function == Glsl::Fma {
            self.arithmetic(Opcode::ExtInst, ty, &all)
        } else {
            self.op(Opcode::ExtInst, ty, &all)
        }
    }

    pub(super) fn math(&mut self, op: MathOp, ty: TypeId, args: &[Value]) -> Word {
        match op {
            MathOp::Saturate => {
                let operands = [self.id(args[0]), self.module.splat(ty, 0), self.module.splat(ty, 1)];
                let clamp = self.by_type(MathOp::Clamp, ty).expect("a row of the table");
                self.glsl(clamp, ty, &operands)
            }
            // `precise` asks for the same two roundings on every device.
            MathOp::Mad if ty.component().is_integer() || self.flags.contains(Flags::PRECISE) => {
                let product = self.binary(BinaryOp::Mul, ty, args[0], args[1]);
                let operands = [product, self.bits(args[2])];
                self.arithmetic(if ty.component().is_float() { Opcode::FAdd } else { Opcode::IAdd }, ty, &operands)
            }
            MathOp::MatrixProduct => self.matrix_product(ty, args[0], args[1]),
            MathOp::F16ToF32 => {
                let (words, half) =
                    self.shifted_by_half(args[0], BinaryOp::Shr).map_or((args[0], 0), |words| (words, 1));
                self.by_lane(ty, words, |this, word| this.unpack_half(word, half))
            }
            MathOp::F32ToF16 => self.by_lane(ty, args[0], |this, number| {
                let halves = this.adapt(number, TypeId::F32, F32X2);
                this.glsl(Glsl::PackHalf2x16, TypeId::U32, &[halves])
            }),
            _ => self.tabled_math(op, ty, args),
        }
    }

    /// The operand of a shift by 16 bits.
    fn shifted_by_half(&self, value: Value, shift: BinaryOp) -> Option<Value> {
        let args = self.function.args(value);
        (self.function[value].op == Op::Binary(shift) && self.known(args[1]) == Some(16)).then(|| args[0])
    }

    /// One instruction unpacks both halves of a word.
    fn unpack_half(&mut self, word: Word, half: Word) -> Word {
        let (set, ty) = (self.module.out.instruction_set(GLSL), self.module.ty(F32X2));
        let halves = self.once(Opcode::ExtInst, ty, &[set, Glsl::UnpackHalf2x16 as Word, word], Marks::empty());
        self.op(Opcode::CompositeExtract, TypeId::F32, &[halves, half])
    }

    /// `f32tof16(low) | f32tof16(high) << 16`, if the operands are those.
    pub(super) fn packed_halves(&mut self, low: Value, high: Value) -> Option<Word> {
        let number =
            |half: Value| (self.function[half].op == Op::Math(MathOp::F32ToF16)).then(|| self.function.args(half)[0]);
        let numbers = [number(low)?, number(self.shifted_by_half(high, BinaryOp::Shl)?)?];
        let halves = self.with_args(Opcode::CompositeConstruct, F32X2, &numbers);
        Some(self.glsl(Glsl::PackHalf2x16, TypeId::U32, &[halves]))
    }

    fn tabled_math(&mut self, op: MathOp, ty: TypeId, args: &[Value]) -> Word {
        let operands = self.ids(args);
        if let Some(function) = float_function(op).or_else(|| self.by_type(op, self.type_of(args[0]))) {
            return self.glsl(function, ty, &operands);
        }
        match CORE.iter().find(|row| row.0 == op).expect("other functions have been expanded").1 {
            opcode @ (Opcode::Dot | Opcode::FRem) => self.arithmetic(opcode, ty, &operands),
            opcode => self.op(opcode, ty, &operands),
        }
    }

    fn by_type(&self, op: MathOp, operand: TypeId) -> Option<Glsl> {
        let (_, choices) = BY_TYPE.iter().find(|row| row.0 == op)?;
        let scalar = operand.component();
        let refinement = if scalar.is_float() { self.module.options.finite_math_only } else { scalar.is_unsigned() };
        Some(choices[2 * usize::from(scalar.is_integer()) + usize::from(refinement)])
    }

    /// Each matrix is the transpose of HLSL's, so the operands change places.
    fn matrix_product(&mut self, ty: TypeId, left: Value, right: Value) -> Word {
        let opcode = match (self.type_of(left).is_vector(), self.type_of(right).is_vector()) {
            (true, _) => Opcode::MatrixTimesVector,
            (_, true) => Opcode::VectorTimesMatrix,
            _ => Opcode::MatrixTimesMatrix,
        };
        let operands = [self.id(right), self.id(left)];
        self.arithmetic(opcode, ty, &operands)
    }

    /// Vulkan has derivatives of 32-bit numbers only.
    pub(super) fn derivative(&mut self, op: DerivativeOp, ty: TypeId, operand: Value) -> Word {
        use Opcode::{DPdx, DPdxCoarse, DPdxFine, DPdy, DPdyCoarse, DPdyFine};
        self.module.require_derivatives();
        if !matches!(op, DerivativeOp::X | DerivativeOp::Y) {
            self.module.require(Capability::DerivativeControl);
        }
        let computed = if ty.component().bits() == 32 { ty } else { ty.with_component(Scalar::F32) };
        let operand = self.id(operand);
        let operand = self.adapt(operand, ty, computed);
        let result =
            self.op([DPdx, DPdy, DPdxCoarse, DPdyCoarse, DPdxFine, DPdyFine][op as usize], computed, &[operand]);
        self.adapt(result, computed, ty)
    }
}
