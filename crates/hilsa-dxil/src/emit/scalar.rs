//! Emits arithmetic, comparisons and conversions.

use hilsa_bitcode::{self as ll, CastOp, Opcode, Predicate};
use hilsa_core::op::{BinaryOp, CompareOp, UnaryOp};
use hilsa_core::{Number, Scalar};
use hilsa_ir::{Flags, Op, TypeId, Value};

use super::function::FunctionEmitter;
use super::types::width;

/// For each [`CompareOp`], on floating-point, signed and unsigned operands.
pub(crate) const PREDICATES: [[Predicate; 3]; 6] = {
    use Predicate::*;
    [[Oeq, Eq, Eq], [Une, Ne, Ne], [Olt, Slt, Ult], [Ole, Sle, Ule], [Ogt, Sgt, Ugt], [Oge, Sge, Uge]]
};

/// For each [`BinaryOp`], on signed or floating-point operands and on unsigned ones.
pub(crate) const OPERATORS: [[ll::BinaryOp; 2]; 10] = {
    use ll::BinaryOp::*;
    [[Add; 2], [Sub; 2], [Mul; 2], [SDiv, UDiv], [SRem, URem], [And; 2], [Or; 2], [Xor; 2], [Shl; 2], [AShr, LShr]]
};

impl FunctionEmitter<'_, '_> {
    pub fn scalar_of(&self, value: Value) -> Scalar {
        self.function[value].ty.component()
    }

    /// Whether this conversion changes only what LLVM's types do not say.
    #[inline(always)]
    pub fn is_free(&self, value: Value) -> bool {
        matches!(self.function[value].op, Op::Convert) && self.keeps_type(value)
    }

    #[inline(never)]
    fn keeps_type(&self, conversion: Value) -> bool {
        let (from, to) = (self.scalar_of(self.function.args(conversion)[0]), self.scalar_of(conversion));
        width(from) == width(to) && from.is_float() == to.is_float()
    }

    /// The value before any free conversions.
    #[inline(always)]
    pub fn source(&self, mut value: Value) -> Value {
        while self.is_free(value) {
            value = self.function.args(value)[0];
        }
        value
    }

    /// The validator does not let minimum precision be precise.
    pub fn is_precise(&self, value: Value) -> bool {
        let is_vague = |&arg: &Value| self.function[arg].ty.numeric().is_some_and(|(scalar, _)| width(scalar) == 16);
        self.function[value].flags.contains(Flags::PRECISE)
            && (self.out.program.dialect.native_16bit || !self.function.args(value).iter().any(is_vague))
    }

    fn is_fast(&self, value: Value, operands: Scalar) -> bool {
        operands.is_float() && !self.is_precise(value)
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value, operand: Value) -> ll::Value {
        let (ty, operand) = (self.function[value].ty, self.value(operand));
        let (scalar, lanes) = (ty.component(), ty.lanes());
        let (op, operands) = match op {
            UnaryOp::Neg => (ll::BinaryOp::Sub, [self.out.splat(Number::float(scalar, -0.0), lanes), operand]),
            UnaryOp::Not => (ll::BinaryOp::Xor, [operand, self.out.splat(Number::from_bits(scalar, u64::MAX), lanes)]),
        };
        self.push_as(Opcode::Binary { op, fast: self.is_fast(value, scalar) }, ty, &operands)
    }

    pub fn binary(&mut self, op: BinaryOp, value: Value, args: &[Value]) -> ll::Value {
        let (scalar, operands) = (self.scalar_of(value), [self.value(args[0]), self.value(args[1])]);
        let op = OPERATORS[op as usize][usize::from(scalar.is_unsigned())];
        self.push_as(Opcode::Binary { op, fast: self.is_fast(value, scalar) }, self.function[value].ty, &operands)
    }

    pub fn compare(&mut self, op: CompareOp, value: Value, args: &[Value]) -> ll::Value {
        let (scalar, operands) = (self.scalar_of(args[0]), [self.value(args[0]), self.value(args[1])]);
        let ty = self.function[value].ty;
        // LLVM never leaves a comparison of Booleans.
        if scalar == Scalar::Bool && matches!(op, CompareOp::Eq | CompareOp::Ne) {
            let xor = Opcode::Binary { op: ll::BinaryOp::Xor, fast: false };
            let differ = self.push_as(xor, ty, &operands);
            let yes = self.out.splat(Number::bool(true), ty.lanes());
            return if op == CompareOp::Ne { differ } else { self.push_as(xor, ty, &[differ, yes]) };
        }
        let predicate =
            PREDICATES[op as usize][if scalar.is_float() { 0 } else { 2 - usize::from(scalar.is_signed()) }];
        self.push_as(Opcode::Compare { predicate, fast: self.is_fast(value, scalar) }, ty, &operands)
    }

    pub fn convert(&mut self, value: Value, operand: Value) -> ll::Value {
        let (from, translated) = (self.function[operand].ty, self.value(operand));
        self.cast(translated, from, self.scalar_of(value), self.is_fast(value, from.component()))
    }

    /// Converts between two types that differ in LLVM. `fast` matters from floating point to Boolean.
    pub fn cast(&mut self, operand: ll::Value, ty: TypeId, to: Scalar, fast: bool) -> ll::Value {
        let (from, result) = (ty.component(), ty.with_component(to));
        if to == Scalar::Bool {
            let predicate = if from.is_float() { Predicate::Une } else { Predicate::Ne };
            let zero = self.out.splat(Number::int(from, 0), ty.lanes());
            return self.push_as(Opcode::Compare { predicate, fast }, result, &[operand, zero]);
        }
        let narrows = width(to) < width(from);
        let op = match (from.is_float(), to.is_float()) {
            (true, true) if narrows => CastOp::FpTrunc,
            (true, true) => CastOp::FpExt,
            (true, false) if to.is_signed() => CastOp::FpToSi,
            (true, false) => CastOp::FpToUi,
            (false, true) if from.is_signed() => CastOp::SiToFp,
            (false, true) => CastOp::UiToFp,
            (false, false) if narrows => CastOp::Trunc,
            (false, false) if from.is_signed() => CastOp::SExt,
            (false, false) => CastOp::ZExt,
        };
        self.push_as(Opcode::Cast(op), result, &[operand])
    }
}
