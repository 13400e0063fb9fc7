//! The intrinsics that are written out in simpler operations.

use std::f64::consts::LOG10_2;

use hilsa_core::op::BinaryOp::{Add, And, Div, Mul, Or, Shl, Shr, Sub};
use hilsa_core::op::{CompareOp, DerivativeOp, MathOp};
use hilsa_core::{Legacy, Scalar};
use hilsa_ir::{self as ir, Builder, Op, Value, Values};
use hilsa_sema::TypeId;
use hilsa_sema::builtins::Formula;

use super::values;
use crate::call::Argument;
use crate::context::Lowerer;
use crate::numeric::Components;

impl Lowerer<'_, '_> {
    pub(super) fn formula(&mut self, formula: Formula, arguments: &[Argument], result: TypeId) -> Option<Value> {
        let x = arguments[0].value();
        let by_rows: fn(&mut Builder, &[Value]) -> Value = match formula {
            Formula::AddUint64 => add_word_pairs,
            Formula::ColorToBytes => color_to_bytes,
            Formula::DistanceVector => distance_vector,
            Formula::FilterWidth => filter_width,
            Formula::Ldexp => ldexp,
            Formula::Lighting => lighting,
            Formula::Log10 => log10,
            Formula::Msad4 => msad4,
            Formula::Reciprocal => reciprocal,
            Formula::JoinDouble => return Some(self.join_doubles(x, arguments[1].value(), result)),
            Formula::Frexp => {
                self.output(&arguments[1], x, exponent);
                let sign = if self.cx.dialect.has(Legacy::UnsignedMantissa) { 0 } else { SIGN_BIT };
                return Some(self.map_rows(&[x], |b, row| mantissa(b, row[0], sign)));
            }
            Formula::Modf => {
                let whole = self.output(&arguments[1], x, |b, x| b.math(MathOp::Trunc, &[x]));
                return Some(self.operate(Sub, x, whole));
            }
            Formula::SinCos => {
                self.output(&arguments[1], x, |b, x| b.math(MathOp::Sin, &[x]));
                self.output(&arguments[2], x, |b, x| b.math(MathOp::Cos, &[x]));
                return None;
            }
            Formula::SplitDouble => {
                self.output(&arguments[1], x, |b, x| word_of_doubles(b, x, 0));
                self.output(&arguments[2], x, |b, x| word_of_doubles(b, x, 1));
                return None;
            }
        };
        Some(self.map_rows(&values(arguments), by_rows))
    }

    /// Stores a function of each row of `x` to an `out` argument, and gives what was stored.
    fn output(&mut self, argument: &Argument, x: Value, function: fn(&mut Builder, Value) -> Value) -> Value {
        let value = self.map_rows(&[x], |b, row| function(b, row[0]));
        self.store(&argument.place, value);
        value
    }

    fn join_doubles(&mut self, low: Value, high: Value, result: TypeId) -> Value {
        let pairs = self.components(low).into_iter().zip(self.components(high));
        let join = |(low, high)| {
            let words = self.b.vector(&[low, high]);
            self.b.bitcast(words, ir::TypeId::scalar(Scalar::F64))
        };
        let doubles: Components = pairs.map(join).collect();
        self.assemble(self.arithmetic(result).1, &doubles)
    }
}

fn scale(b: &mut Builder, x: Value, factor: f64) -> Value {
    let factor = b.float(b.type_of(x), factor);
    b.binary(Mul, x, factor)
}

fn reciprocal(b: &mut Builder, args: &[Value]) -> Value {
    let one = b.int(b.type_of(args[0]), 1);
    b.binary(Div, one, args[0])
}

fn log10(b: &mut Builder, args: &[Value]) -> Value {
    let binary = b.math(MathOp::Log2, args);
    scale(b, binary, LOG10_2)
}

fn ldexp(b: &mut Builder, args: &[Value]) -> Value {
    let factor = b.math(MathOp::Exp2, &args[1..]);
    b.binary(Mul, args[0], factor)
}

const SIGN_BIT: i64 = 1 << 31;
const EXPONENT_BITS: i64 = 0x7F80_0000;
const MANTISSA_WIDTH: i64 = 23;
/// The bits of 0.5, whose exponent is what `frexp` calls zero.
const ONE_HALF: i64 = 0x3F00_0000;

/// Computes from the bits of `x`, except that zero gives zero.
fn from_float_bits(b: &mut Builder, x: Value, compute: impl FnOnce(&mut Builder, Value) -> Value) -> Value {
    let ty = b.type_of(x);
    let (bits, zero) = (b.bitcast(x, ty.with_component(Scalar::I32)), b.zero(ty));
    let (is_zero, computed) = (b.compare(CompareOp::Eq, x, zero), compute(b, bits));
    b.select(is_zero, zero, computed)
}

fn exponent(b: &mut Builder, x: Value) -> Value {
    from_float_bits(b, x, |b, bits| {
        let biased = b.binary_int(And, bits, EXPONENT_BITS);
        let unbiased = b.binary_int(Sub, biased, ONE_HALF);
        let exponent = b.binary_int(Shr, unbiased, MANTISSA_WIDTH);
        b.convert(exponent, Scalar::F32)
    })
}

fn mantissa(b: &mut Builder, x: Value, kept_sign: i64) -> Value {
    from_float_bits(b, x, |b, bits| {
        let fraction = b.binary_int(And, bits, (SIGN_BIT - 1) & !EXPONENT_BITS | kept_sign);
        let scaled = b.binary_int(Or, fraction, ONE_HALF);
        b.bitcast(scaled, b.type_of(bits).with_component(Scalar::F32))
    })
}

fn word_of_doubles(b: &mut Builder, doubles: Value, word: u32) -> Value {
    let pick = |b: &mut Builder, double| {
        let both = b.bitcast(double, ir::TypeId::vector(Scalar::U32, 2));
        b.extract(both, word)
    };
    let words: Values = b.parts(doubles).into_iter().map(|double| pick(b, double)).collect();
    b.vector(&words)
}

fn filter_width(b: &mut Builder, args: &[Value]) -> Value {
    let [across, down] = [DerivativeOp::X, DerivativeOp::Y].map(|op| {
        let change = b.emit(Op::Derivative(op), b.type_of(args[0]), args);
        b.math(MathOp::Abs, &[change])
    });
    b.binary(Add, across, down)
}

fn distance_vector(b: &mut Builder, args: &[Value]) -> Value {
    let (left, right) = (b.parts(args[0]), b.parts(args[1]));
    let (one, product) = (b.int(b.type_of(left[0]), 1), b.binary(Mul, left[1], right[1]));
    b.vector(&[one, product, left[2], right[3]])
}

fn lighting(b: &mut Builder, args: &[Value]) -> Value {
    let ty = b.type_of(args[0]);
    let (zero, one) = (b.zero(ty), b.int(ty, 1));
    let [is_unlit, is_averted] = [args[0], args[1]].map(|cosine| b.compare(CompareOp::Lt, cosine, zero));
    let (is_dull, highlight) = (b.binary(Or, is_unlit, is_averted), b.math(MathOp::Pow, &args[1..]));
    let (diffuse, specular) = (b.select(is_unlit, zero, args[0]), b.select(is_dull, zero, highlight));
    b.vector(&[one, diffuse, specular, one])
}

fn color_to_bytes(b: &mut Builder, args: &[Value]) -> Value {
    // A little over 255, as in FXC and DXC, so that a byte that was divided by 255 survives the truncation.
    const SCALE: f64 = 255.001953;
    let exchanged = b.swizzle(args[0], &[2, 1, 0, 3]);
    let scaled = scale(b, exchanged, SCALE);
    b.convert(scaled, Scalar::I32)
}

fn add_word_pairs(b: &mut Builder, args: &[Value]) -> Value {
    let (left, right) = (b.parts(args[0]), b.parts(args[1]));
    let mut words = Values::new();
    for (left, right) in left.chunks(2).zip(right.chunks(2)) {
        let (low, high) = (b.binary(Add, left[0], right[0]), b.binary(Add, left[1], right[1]));
        let has_wrapped = b.compare(CompareOp::Lt, low, left[0]);
        let carry = b.convert(has_wrapped, Scalar::U32);
        words.extend([low, b.binary(Add, high, carry)]);
    }
    b.vector(&words)
}

fn msad4(b: &mut Builder, args: &[Value]) -> Value {
    let (low, high) = (b.extract(args[1], 0), b.extract(args[1], 1));
    let [second, third, fourth] = [8, 16, 24].map(|bits| {
        let (from_low, from_high) = (b.binary_int(Shr, low, bits), b.binary_int(Shl, high, 32 - bits));
        b.binary(Or, from_low, from_high)
    });
    let (reference, windows) = (b.splat(args[0], 4), b.vector(&[low, second, third, fourth]));
    b.math(MathOp::Msad, &[reference, windows, args[2]])
}
