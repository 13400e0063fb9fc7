//! Arithmetic on constants, the same for the checker and the optimiser, and on every host.
//!
//! Results are those that Direct3D specifies for a GPU. `None` means that the operation does not apply to the type.

use std::cmp::Ordering;

use crate::op::{BinaryOp, CompareOp, MathOp, UnaryOp};
use crate::{Number, Scalar};

fn sign_bit(scalar: Scalar) -> u64 {
    1 << (scalar.bits() - 1)
}

pub fn unary(op: UnaryOp, value: Number) -> Number {
    let scalar = value.scalar();
    let bits = match op {
        UnaryOp::Neg if scalar.is_float() => value.bits() ^ sign_bit(scalar),
        UnaryOp::Neg => value.bits().wrapping_neg(),
        UnaryOp::Not => !value.bits(),
    };
    Number::from_bits(scalar, bits)
}

/// Integers wrap and shifts mask their amount. A division whose result is undefined gives zero, as it does in DXC.
pub fn binary(op: BinaryOp, left: Number, right: Number) -> Option<Number> {
    let scalar = left.scalar();
    if scalar.is_float() {
        // `f64` has over twice the digits of the narrower types, so rounding twice gives the right answer.
        let (a, b) = (left.to_f64(), right.to_f64());
        let result = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a * b,
            BinaryOp::Div => a / b,
            BinaryOp::Rem => remainder(scalar, a, b),
            _ => return None,
        };
        return Some(real(scalar, result));
    }
    let (a, b, signed) = (left.bits(), right.bits(), scalar.is_signed());
    let amount = b as u32 & (scalar.bits() - 1);
    let bits = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div | BinaryOp::Rem if b == 0 => 0,
        BinaryOp::Div if signed && a == sign_bit(scalar) && right.to_i64() == -1 => 0,
        BinaryOp::Div if signed => left.to_i64().wrapping_div(right.to_i64()) as u64,
        BinaryOp::Rem if signed => left.to_i64().wrapping_rem(right.to_i64()) as u64,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a << amount,
        BinaryOp::Shr if signed => (left.to_i64() >> amount) as u64,
        BinaryOp::Shr => a >> amount,
    };
    Some(Number::from_bits(scalar, bits))
}

pub fn compare(op: CompareOp, left: Number, right: Number) -> bool {
    let order = match left.scalar() {
        scalar if scalar.is_float() => left.to_f64().partial_cmp(&right.to_f64()),
        scalar if scalar.is_signed() => Some(left.to_i64().cmp(&right.to_i64())),
        _ => Some(left.bits().cmp(&right.bits())),
    };
    match op {
        CompareOp::Eq => order.is_some_and(Ordering::is_eq),
        CompareOp::Ne => !order.is_some_and(Ordering::is_eq),
        CompareOp::Lt => order.is_some_and(Ordering::is_lt),
        CompareOp::Le => order.is_some_and(Ordering::is_le),
        CompareOp::Gt => order.is_some_and(Ordering::is_gt),
        CompareOp::Ge => order.is_some_and(Ordering::is_ge),
    }
}

/// Evaluates a function that works on each component, for one component.
pub fn math(op: MathOp, args: &[Number]) -> Option<Number> {
    match (op, args) {
        (MathOp::Min, &[a, b]) => Some(if compare(CompareOp::Lt, b, a) || a.to_f64().is_nan() { b } else { a }),
        (MathOp::Max, &[a, b]) => Some(if compare(CompareOp::Gt, b, a) || a.to_f64().is_nan() { b } else { a }),
        (MathOp::Clamp, &[x, low, high]) => math(MathOp::Min, &[math(MathOp::Max, &[x, low])?, high]),
        (MathOp::Mad, &[a, b, c]) => binary(BinaryOp::Add, binary(BinaryOp::Mul, a, b)?, c),
        (MathOp::Sign, &[x]) => {
            Some(Number::int(x.scalar(), i64::from(x.to_f64() > 0.0) - i64::from(x.to_f64() < 0.0)))
        }
        (_, &[x]) if !x.scalar().is_float() => integer_math(op, x),
        (_, [x, ..]) if x.scalar().is_float() => float_math(op, args),
        _ => None,
    }
}

fn integer_math(op: MathOp, x: Number) -> Option<Number> {
    let (scalar, bits) = (x.scalar(), x.bits());
    let is_negative = scalar.is_signed() && x.to_i64() < 0;
    Some(match op {
        MathOp::Abs if is_negative => unary(UnaryOp::Neg, x),
        MathOp::Abs => x,
        MathOp::ReverseBits => Number::from_bits(scalar, bits.reverse_bits() >> (64 - scalar.bits())),
        MathOp::CountBits => Number::u32(bits.count_ones()),
        MathOp::FirstBitLow => Number::u32(if bits == 0 { u32::MAX } else { bits.trailing_zeros() }),
        MathOp::FirstBitHigh => {
            let significant = if is_negative { !x.to_i64() as u64 } else { bits };
            Number::u32(significant.checked_ilog2().unwrap_or(u32::MAX))
        }
        MathOp::F16ToF32 => Number::from_bits(Scalar::F16, bits).convert(Scalar::F32),
        _ => return None,
    })
}

type RealFunction = fn(f64) -> f64;

const REAL_FUNCTIONS: &[(MathOp, RealFunction)] = &[
    (MathOp::Abs, f64::abs),
    (MathOp::Saturate, |x| if x > 0.0 { x.min(1.0) } else { 0.0 }),
    (MathOp::Floor, libm::floor),
    (MathOp::Ceil, libm::ceil),
    (MathOp::Round, f64::round_ties_even),
    (MathOp::Trunc, libm::trunc),
    (MathOp::Frac, |x| x - libm::floor(x)),
    (MathOp::Sqrt, libm::sqrt),
    (MathOp::Rsqrt, |x| 1.0 / libm::sqrt(x)),
    (MathOp::Exp2, libm::exp2),
    (MathOp::Log2, libm::log2),
    (MathOp::Exp, libm::exp),
    (MathOp::Log, libm::log),
    (MathOp::Sin, libm::sin),
    (MathOp::Cos, libm::cos),
    (MathOp::Tan, libm::tan),
    (MathOp::Asin, libm::asin),
    (MathOp::Acos, libm::acos),
    (MathOp::Atan, libm::atan),
    (MathOp::Sinh, libm::sinh),
    (MathOp::Cosh, libm::cosh),
    (MathOp::Tanh, libm::tanh),
    (MathOp::Degrees, f64::to_degrees),
    (MathOp::Radians, f64::to_radians),
];

fn float_math(op: MathOp, args: &[Number]) -> Option<Number> {
    let (scalar, x) = (args[0].scalar(), args[0].to_f64());
    let result = match (op, args) {
        (MathOp::IsNan, _) => return Some(Number::bool(x.is_nan())),
        (MathOp::IsInf, _) => return Some(Number::bool(x.is_infinite())),
        (MathOp::IsFinite, _) => return Some(Number::bool(x.is_finite())),
        (MathOp::F32ToF16, _) => return Some(Number::u32(args[0].convert(Scalar::F16).bits() as u32)),
        (MathOp::Fma, [_, b, c]) => libm::fma(x, b.to_f64(), c.to_f64()),
        (MathOp::Atan2, [_, b]) => libm::atan2(x, b.to_f64()),
        (MathOp::Fmod, [_, b]) => remainder(scalar, x, b.to_f64()),
        // A GPU has no power of a negative number, nor of zero by zero, but DXC folds them as C does.
        (MathOp::Pow, [_, y]) => libm::pow(x, y.to_f64()),
        (_, [_]) => REAL_FUNCTIONS.iter().find(|row| row.0 == op)?.1(x),
        _ => return None,
    };
    Some(real(scalar, result))
}

/// A GPU starts from the rounded quotient, so nothing remains where that is whole: `fmod(0.9, 0.1)` is 0, not 0.0999.
fn remainder(scalar: Scalar, x: f64, y: f64) -> f64 {
    let quotient = real(scalar, x / y).to_f64();
    let is_whole = quotient != 0.0 && quotient.is_finite() && libm::trunc(quotient) == quotient;
    if is_whole { 0.0f64.copysign(x) } else { libm::fmod(x, y) }
}

/// Rounds a result to its type. Hosts disagree on the sign and payload of a NaN, so there is only one.
fn real(scalar: Scalar, value: f64) -> Number {
    Number::float(scalar, if value.is_nan() { f64::from_bits(0x7FF8 << 48) } else { value })
}
