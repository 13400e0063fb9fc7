//! The signatures of operators and mathematical functions.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, CompareOp, MathOp, UnaryOp};

use super::operands::{Signature, as_many, is_of, lanes};
use crate::{Type, TypeId};

pub(super) fn is_number(scalar: Scalar) -> bool {
    scalar != Scalar::Bool
}

impl Signature<'_> {
    /// Whether there are so many operands of the result's type, whose components pass `test`.
    pub(super) fn is_componentwise(&self, count: usize, test: impl Fn(Scalar) -> bool) -> bool {
        self.is_uniform(count) && is_of(self.result, test)
    }

    /// Whether the one operand's components pass `test`, and each gives a `result`.
    pub(super) fn maps(&self, test: impl Fn(Scalar) -> bool, result: Scalar) -> bool {
        matches!(*self.args, [arg] if is_of(arg, test) && as_many(arg, result) == Some(self.result))
    }

    /// Whether so many operands of one type give one of their components, which passes `test`.
    fn reduces(&self, count: usize, test: impl Fn(Scalar) -> bool) -> bool {
        let is_source = |&arg: &TypeId| {
            arg == self.args[0] && is_of(arg, |scalar| test(scalar) && TypeId::scalar(scalar) == self.result)
        };
        self.args.len() == count && self.args.iter().all(is_source)
    }

    pub(super) fn unary(&self, op: UnaryOp) -> bool {
        match op {
            UnaryOp::Neg => self.is_componentwise(1, is_number),
            UnaryOp::Not => self.is_componentwise(1, |scalar| !scalar.is_float()),
        }
    }

    pub(super) fn binary(&self, op: BinaryOp) -> bool {
        use BinaryOp::*;
        match op {
            Add | Sub | Mul | Div | Rem => self.is_componentwise(2, is_number),
            And | Or | Xor => self.is_componentwise(2, |scalar| !scalar.is_float()),
            Shl | Shr => self.is_componentwise(2, Scalar::is_integer),
        }
    }

    pub(super) fn compare(&self, op: CompareOp) -> bool {
        let [left, right] = *self.args else { return false };
        left == right
            && as_many(left, Scalar::Bool) == Some(self.result)
            && (matches!(op, CompareOp::Eq | CompareOp::Ne) || is_of(left, is_number))
    }

    pub(super) fn math(&self, op: MathOp) -> bool {
        use MathOp::*;
        let (float, integer, result) = (Scalar::is_float, Scalar::is_integer, self.result);
        let is_unpacked = |ty| lanes(ty) == Some(4) && is_of(ty, |scalar| integer(scalar) && scalar.bits() <= 32);
        match op {
            Abs | Sign => self.is_componentwise(1, is_number),
            Min | Max => self.is_componentwise(2, is_number),
            Mad | Clamp => self.is_componentwise(3, is_number),
            Saturate | Floor | Ceil | Round | Trunc | Frac | Sqrt | Rsqrt | Exp2 | Log2 | Exp | Log | Sin | Cos | Tan
            | Asin | Acos | Atan | Sinh | Cosh | Tanh | Degrees | Radians | Normalize => self.is_componentwise(1, float),
            Pow | Atan2 | Fmod | Step | Reflect => self.is_componentwise(2, float),
            Fma | Lerp | SmoothStep | FaceForward => self.is_componentwise(3, float),
            Cross => self.is_componentwise(2, float) && lanes(result) == Some(3),
            Refract => is_of(result, float) && self.args == [result, result, TypeId::scalar(result.component())],
            IsNan | IsInf | IsFinite | IsNormal => self.maps(float, Scalar::Bool),
            ReverseBits => self.is_componentwise(1, integer),
            CountBits | FirstBitHigh | FirstBitLow => self.maps(integer, Scalar::U32),
            F16ToF32 => self.maps(|scalar| scalar == Scalar::U32, Scalar::F32),
            F32ToF16 => self.maps(|scalar| scalar == Scalar::F32, Scalar::U32),
            Any | All => self.reduces(1, |scalar| scalar == Scalar::Bool),
            Dot => self.reduces(2, is_number),
            Length => self.reduces(1, float),
            Distance => self.reduces(2, float),
            MatrixProduct => self.matrix_product(),
            Transpose => self.matrix(result).is_some_and(|(scalar, rows, columns)| {
                matches!(*self.args, [arg] if self.matrix(arg) == Some((scalar, columns, rows)))
            }),
            Determinant => matches!(*self.args, [arg] if self.matrix(arg).is_some_and(|(scalar, rows, columns)| {
                rows == columns && result == TypeId::scalar(scalar)
            })),
            Dot4AddPacked => matches!(result, TypeId::I32 | TypeId::U32) && self.args == [TypeId::U32, TypeId::U32, result],
            Dot2Add => {
                let halves = TypeId::vector(Scalar::F16, 2);
                self.is(&[halves, halves, TypeId::F32], TypeId::F32)
            }
            Msad => self.is_componentwise(3, |scalar| scalar == Scalar::U32),
            PackBytes | PackBytesClampUnsigned | PackBytesClampSigned => {
                result == TypeId::U32 && matches!(*self.args, [arg] if is_unpacked(arg))
            }
            UnpackBytes => self.args == [TypeId::U32] && is_unpacked(result),
        }
    }

    fn matrix(&self, ty: TypeId) -> Option<(Scalar, u16, u16)> {
        if let Type::Matrix { scalar, rows, columns } = self.pool.ty(ty) { Some((scalar, rows, columns)) } else { None }
    }

    fn matrix_product(&self) -> bool {
        let [left, right] = *self.args else { return false };
        match (self.matrix(left), self.matrix(right)) {
            (Some((scalar, rows, inner)), Some((_, _, columns))) => {
                self.matrix(right) == Some((scalar, inner, columns))
                    && self.matrix(self.result) == Some((scalar, rows, columns))
            }
            (Some((scalar, rows, columns)), None) => {
                self.is(&[left, TypeId::vector(scalar, columns)], TypeId::vector(scalar, rows))
            }
            (None, Some((scalar, rows, columns))) => {
                self.is(&[TypeId::vector(scalar, rows), right], TypeId::vector(scalar, columns))
            }
            (None, None) => false,
        }
    }
}
