//! Mathematical functions. One that is a single operation stays an [`Op::Math`], so that it can still be folded.

use hilsa_core::op::{BinaryOp, CompareOp, DerivativeOp, MathOp, UnaryOp};
use hilsa_core::{Scalar, Span, feature};
use hilsa_ir::{Builder, Flags, Function, Op, Pool, Type, TypeId, Value, Values, expand_math};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Legalizer;
use super::call::{Args, call, call_for_fields};
use super::scalars::each_lane;
use crate::ops::DxOp;

/// A function, the types of its operands and that of its result.
type Use = (MathOp, SmallVec<[TypeId; 4]>, TypeId);

/// The composite functions that DXIL lacks, each as a small function of its own. Inlining those takes their vectors
/// apart in the same pass as everything else.
pub(super) struct Expansions(FxHashMap<Use, Option<Function>>);

impl Expansions {
    pub fn new(pool: &mut Pool, function: &Function) -> Self {
        let mut all = Self(FxHashMap::default());
        all.gather(pool, function);
        all
    }

    fn gather(&mut self, pool: &mut Pool, function: &Function) {
        function.visit_insts(function.body, &mut |value| {
            let Some(key) = Self::key(function, value).filter(|key| !self.0.contains_key(key)) else { return };
            let (op, params, result) = key.clone();
            let mut b = Builder::new(pool, Function::new("", Span::NONE, params.to_vec(), result).blank(16));
            let args: Values = (0..params.len() as u32).map(|position| b.param(position)).collect();
            let expansion = expand_math(&mut b, op, result, &args).map(|expanded| {
                b.return_(Some(expanded));
                b.finish()
            });
            expansion.iter().for_each(|expansion| self.gather(pool, expansion));
            self.0.insert(key, expansion);
        });
    }

    #[inline(always)]
    fn key(function: &Function, value: Value) -> Option<Use> {
        use MathOp::*;
        let Op::Math(op) = function[value].op else { return None };
        let operands = function.args(value).iter().map(|&arg| function[arg].ty);
        let is_native = match op {
            Dot | MatrixProduct | Dot4AddPacked | Dot2Add | Msad | UnpackBytes => true,
            PackBytes | PackBytesClampUnsigned | PackBytesClampSigned => true,
            Any | All => operands.clone().all(TypeId::is_long_vector),
            IsFinite => operands.clone().all(|ty| ty.component() != Scalar::F64),
            _ => op as u8 <= F32ToF16 as u8,
        };
        (!is_native).then(|| (op, operands.collect(), function[value].ty))
    }

    #[inline]
    pub fn of(&self, function: &Function, value: Value) -> Option<&Function> {
        self.0[&Self::key(function, value)?].as_ref()
    }
}

impl Legalizer<'_, '_> {
    pub(super) fn math(&mut self, b: &mut Builder, op: MathOp, ty: TypeId, operands: &[&[Value]]) -> Values {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        match op {
            MathOp::Dot if b.type_of(first[0]).is_long_vector() => smallvec![long_dot(b, first[0], last[0])],
            MathOp::Dot => smallvec![dot(b, first, last)],
            MathOp::Any => smallvec![call(b, DxOp::VectorReduceOr, ty, first)],
            MathOp::All => smallvec![call(b, DxOp::VectorReduceAnd, ty, first)],
            // These have no vector form.
            MathOp::F16ToF32 | MathOp::F32ToF16 if ty.is_long_vector() => {
                let lanes = b.parts(first[0]);
                let lanes = each_lane(b, &[&lanes], |b, args| primitive(b, op, args));
                smallvec![b.vector(&lanes)]
            }
            MathOp::IsNan | MathOp::IsInf | MathOp::IsFinite
                if b.type_of(first[0]).component() == Scalar::F16
                    && self.context.dialect.model >= feature::HALF_CLASSIFICATION.model =>
            {
                each_lane(b, operands, |b, args| b.math(op, args))
            }
            MathOp::MatrixProduct => matrix_product(b, ty, first, last),
            MathOp::Dot2Add => smallvec![call(b, DxOp::Dot2AddHalf, ty, &[last, first, operands[1]].concat())],
            MathOp::Dot4AddPacked => {
                let op = if ty.component().is_signed() { DxOp::Dot4AddI8Packed } else { DxOp::Dot4AddU8Packed };
                smallvec![call(b, op, ty, &[last[0], first[0], operands[1][0]])]
            }
            MathOp::PackBytes | MathOp::PackBytesClampUnsigned | MathOp::PackBytesClampSigned => {
                let mut args: Args = smallvec![b.u32(op as u32 - MathOp::PackBytes as u32)];
                args.extend_from_slice(first);
                smallvec![call(b, DxOp::Pack4x8, ty, &args)]
            }
            MathOp::UnpackBytes => {
                let mode = b.u32(ty.component().is_signed().into());
                call_for_fields(b, DxOp::Unpack4x8, (ty.component(), 4), &[mode, first[0]])
            }
            _ => each_lane(b, operands, |b, args| primitive(b, op, args)),
        }
    }
}

fn primitive(b: &mut Builder, op: MathOp, args: &[Value]) -> Value {
    use MathOp::*;
    let (x, scalar) = (args[0], b.type_of(args[0]).component());
    match (op, scalar) {
        (Abs, _) if scalar.is_signed() => {
            let negated = b.unary(UnaryOp::Neg, x);
            b.math(Max, &[x, negated])
        }
        (Fma, _) if scalar != Scalar::F64 => b.math(Mad, args),
        (Abs | Min | Max | Saturate | Mad | Fma, _) => b.math(op, args),
        (IsNan | IsInf, Scalar::F64) => {
            let outer = std::mem::replace(&mut b.flags, Flags::PRECISE);
            let holds = if op == IsNan {
                b.compare(CompareOp::Ne, x, x)
            } else {
                let (size, infinity) = (b.math(Abs, args), b.float(b.type_of(x), f64::INFINITY));
                b.compare(CompareOp::Eq, size, infinity)
            };
            b.flags = outer;
            holds
        }
        (IsNan | IsInf | IsFinite | F32ToF16, _) => {
            let single = b.convert(x, Scalar::F32);
            b.math(op, &[single])
        }
        // Some drivers extend the sign of a 16-bit operand.
        (CountBits, Scalar::I16 | Scalar::U16) => {
            let unsigned = b.convert(x, Scalar::U16);
            let word = b.convert(unsigned, Scalar::U32);
            b.math(op, &[word])
        }
        (FirstBitHigh, _) => {
            let full = b.convert(x, scalar.full_precision());
            highest_bit(b, full)
        }
        // What is left exists for 32 bits, and gives a wrong count for minimum precision.
        (_, Scalar::F64 | Scalar::MinI16 | Scalar::MinU16) => {
            let operand = b.convert(x, if scalar.is_float() { Scalar::F32 } else { scalar.full_precision() });
            let result = b.math(op, &[operand]);
            if matches!(op, CountBits | FirstBitLow | F16ToF32) { result } else { b.convert(result, scalar) }
        }
        _ => b.math(op, args),
    }
}

/// DXIL counts from the top.
fn highest_bit(b: &mut Builder, x: Value) -> Value {
    let scalar = b.type_of(x).component();
    if b.as_number(x).is_some() {
        return b.math(MathOp::FirstBitHigh, &[x]);
    }
    let ty = b.type_of(x).with_component(Scalar::U32);
    let from_top = call(b, if scalar.is_signed() { DxOp::FirstbitSHi } else { DxOp::FirstbitHi }, ty, &[x]);
    let (top, none) = (b.int(ty, (scalar.bits() - 1).into()), b.int(ty, u32::MAX.into()));
    let (from_bottom, is_none) = (b.binary(BinaryOp::Sub, top, from_top), b.compare(CompareOp::Eq, from_top, none));
    b.select(is_none, none, from_bottom)
}

fn has_dot_operation(scalar: Scalar) -> bool {
    scalar.is_float() && scalar != Scalar::F64
}

fn long_dot(b: &mut Builder, left: Value, right: Value) -> Value {
    let scalar = b.type_of(left).component();
    if has_dot_operation(scalar) {
        return call(b, DxOp::VectorDot, TypeId::scalar(scalar), &[left, right]);
    }
    let (left, right) = (b.parts(left), b.parts(right));
    dot(b, &left, &right)
}

fn dot(b: &mut Builder, left: &[Value], right: &[Value]) -> Value {
    let ty = b.type_of(left[0]);
    let may_round = b.fast_math && !b.flags.contains(Flags::PRECISE);
    let is_zero = |value: Value| may_round && b.as_number(value).is_some_and(|number| number.to_f64() == 0.0);
    let pairs = left.iter().copied().zip(right.iter().copied());
    let (left, right): (Values, Values) = pairs.filter(|&(x, y)| !is_zero(x) && !is_zero(y)).unzip();
    let is_constant = left.iter().chain(&right).all(|&value| b.as_number(value).is_some());
    let has_operation = has_dot_operation(ty.component()) && !is_constant;
    match left.len() {
        0 => b.zero(ty),
        lanes @ 2.. if has_operation => {
            let args: Args = left.into_iter().chain(right).collect();
            call(b, [DxOp::Dot2, DxOp::Dot3, DxOp::Dot4][lanes - 2], ty, &args)
        }
        _ => {
            let first = b.binary(BinaryOp::Mul, left[0], right[0]);
            left.iter().zip(&right).skip(1).fold(first, |sum, (&x, &y)| b.math(MathOp::Mad, &[x, y, sum]))
        }
    }
}

/// A vector is a row on the left and a column on the right, so the counts of the scalars settle the shapes.
fn matrix_product(b: &mut Builder, ty: TypeId, left: &[Value], right: &[Value]) -> Values {
    let results = match b.pool.ty(ty) {
        Type::Matrix { rows, columns, .. } => rows * columns,
        _ => ty.lanes(),
    };
    let inner = (left.len() * right.len() / usize::from(results)).isqrt();
    let width = right.len() / inner;
    let columns: SmallVec<[Values; 4]> =
        (0..width).map(|at| right[at..].iter().copied().step_by(width).collect()).collect();
    left.chunks(inner)
        .flat_map(|row| columns.iter().map(move |column| (row, column)))
        .map(|(row, column)| dot(b, row, column))
        .collect()
}

pub(super) fn derivative(b: &mut Builder, op: DerivativeOp, x: Value) -> Value {
    let scalar = b.type_of(x).component();
    if b.function.constant(x).is_some() {
        return b.zero(b.type_of(x));
    }
    let op = match op {
        DerivativeOp::X | DerivativeOp::CoarseX => DxOp::DerivCoarseX,
        DerivativeOp::Y | DerivativeOp::CoarseY => DxOp::DerivCoarseY,
        DerivativeOp::FineX => DxOp::DerivFineX,
        DerivativeOp::FineY => DxOp::DerivFineY,
    };
    let operand = if scalar == Scalar::F64 { b.convert(x, Scalar::F32) } else { x };
    let slope = call(b, op, b.type_of(operand), &[operand]);
    b.convert(slope, scalar)
}
