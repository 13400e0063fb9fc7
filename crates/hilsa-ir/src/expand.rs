//! Composite functions in terms of simpler ones, for folding and for targets that lack them.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, PI};

use hilsa_core::op::BinaryOp::{self, Add, And, Div, Mul, Or, Shl, Shr, Sub};
use hilsa_core::op::{CompareOp, MathOp, UnaryOp};
use hilsa_core::{Number, Scalar};

use crate::{Builder, TypeId, Value, Values};

/// Builds `op` from other operations, which may be composite too but never lead back to it. `None` for a primitive.
pub fn expand_math(b: &mut Builder, op: MathOp, ty: TypeId, args: &[Value]) -> Option<Value> {
    Some(match (op, args) {
        (MathOp::Clamp, &[x, low, high]) => {
            let raised = b.math(MathOp::Max, &[x, low]);
            b.math(MathOp::Min, &[raised, high])
        }
        (MathOp::Sign, &[x]) => {
            let [above, below] = [CompareOp::Gt, CompareOp::Lt].map(|test| {
                let holds = compare_with(b, test, x, 0.0);
                b.convert(holds, ty.component())
            });
            b.binary(Sub, above, below)
        }
        (MathOp::Exp, &[x]) => {
            let exponent = scale(b, x, LOG2_E);
            b.math(MathOp::Exp2, &[exponent])
        }
        (MathOp::Log, &[x]) => {
            let binary = b.math(MathOp::Log2, &[x]);
            scale(b, binary, LN_2)
        }
        (MathOp::Pow, &[base, exponent]) => {
            let logarithm = b.math(MathOp::Log2, &[base]);
            let product = b.binary(Mul, logarithm, exponent);
            b.math(MathOp::Exp2, &[product])
        }
        (MathOp::Atan2, &[y, x]) => atan2(b, y, x),
        (MathOp::Fmod, &[x, y]) => fmod(b, x, y),
        (MathOp::Lerp, &[from, to, weight]) => {
            let way = b.binary(Sub, to, from);
            let gone = b.binary(Mul, way, weight);
            b.binary(Add, from, gone)
        }
        (MathOp::Step, &[edge, x]) => {
            let (is_below, zero, one) = (b.compare(CompareOp::Lt, x, edge), b.zero(ty), b.int(ty, 1));
            b.select(is_below, zero, one)
        }
        (MathOp::SmoothStep, &[low, high, x]) => smooth_step(b, low, high, x),
        (MathOp::Degrees, &[x]) => scale(b, x, 180.0 / PI),
        (MathOp::Radians, &[x]) => scale(b, x, PI / 180.0),
        (MathOp::IsFinite | MathOp::IsNormal, &[x]) => classify(b, x, op == MathOp::IsNormal),
        (MathOp::Any | MathOp::All, &[x]) => {
            let lanes = b.parts(x);
            reduce(b, if op == MathOp::Any { Or } else { And }, &lanes)
        }
        (MathOp::Dot, &[x, y]) => {
            let (x, y) = (b.parts(x), b.parts(y));
            sum_of_products(b, &x, &y)
        }
        (MathOp::Length, &[x]) if b.type_of(x).is_scalar() => b.math(MathOp::Abs, &[x]),
        (MathOp::Length, &[x]) => {
            let squared = dot(b, x, x);
            b.math(MathOp::Sqrt, &[squared])
        }
        (MathOp::Distance, &[x, y]) => {
            let between = b.binary(Sub, x, y);
            b.math(MathOp::Length, &[between])
        }
        (MathOp::Normalize, &[x]) => {
            let squared = dot(b, x, x);
            let factor = b.math(MathOp::Rsqrt, &[squared]);
            times(b, x, factor)
        }
        (MathOp::Cross, &[x, y]) => {
            let [ahead, behind] = [(x, y), (y, x)].map(|(first, second)| {
                let (first, second) = (b.swizzle(first, &[1, 2, 0]), b.swizzle(second, &[2, 0, 1]));
                b.binary(Mul, first, second)
            });
            b.binary(Sub, ahead, behind)
        }
        (MathOp::Reflect, &[incident, normal]) => {
            let depth = dot(b, incident, normal);
            let twice = scale(b, depth, 2.0);
            let back = times(b, normal, twice);
            b.binary(Sub, incident, back)
        }
        (MathOp::Refract, &[incident, normal, ratio]) => refract(b, incident, normal, ratio),
        (MathOp::FaceForward, &[normal, incident, reference]) => {
            let facing = dot(b, incident, reference);
            let (is_front, flipped) = (compare_with(b, CompareOp::Lt, facing, 0.0), b.unary(UnaryOp::Neg, normal));
            b.select(is_front, normal, flipped)
        }
        (MathOp::MatrixProduct, &[left, right]) => matrix_product(b, ty, left, right),
        (MathOp::Transpose, &[matrix]) => {
            let columns: Values = columns(b, matrix).iter().map(|column| b.vector(column)).collect();
            b.construct(ty, &columns)
        }
        (MathOp::Determinant, &[matrix]) => {
            let columns = columns(b, matrix);
            determinant(b, &columns.iter().collect::<Vec<_>>())
        }
        (MathOp::Dot4AddPacked | MathOp::Dot2Add, &[x, y, total]) => {
            let [x, y] = [x, y].map(|factor| match op {
                MathOp::Dot2Add => b.convert(factor, Scalar::F32),
                _ => unpack_bytes(b, factor, ty.component()),
            });
            let product = dot(b, x, y);
            b.binary(Add, product, total)
        }
        (MathOp::Msad, &[reference, source, total]) => {
            let lanes = b.parts(reference).into_iter().zip(b.parts(source));
            let sums: Values = lanes.map(|(reference, source)| masked_difference(b, reference, source)).collect();
            let sums = b.vector(&sums);
            b.binary(Add, total, sums)
        }
        (MathOp::PackBytes, &[x]) => pack_bytes(b, x, None),
        (MathOp::PackBytesClampUnsigned, &[x]) => pack_bytes(b, x, Some([0, 255])),
        (MathOp::PackBytesClampSigned, &[x]) => pack_bytes(b, x, Some([-128, 127])),
        (MathOp::UnpackBytes, &[x]) => unpack_bytes(b, x, ty.component()),
        _ => return None,
    })
}

fn with_real(b: &mut Builder, op: BinaryOp, x: Value, real: f64) -> Value {
    let real = b.float(b.type_of(x), real);
    b.binary(op, x, real)
}

fn scale(b: &mut Builder, x: Value, factor: f64) -> Value {
    with_real(b, Mul, x, factor)
}

fn subtract_from(b: &mut Builder, real: f64, x: Value) -> Value {
    let real = b.float(b.type_of(x), real);
    b.binary(Sub, real, x)
}

fn compare_with(b: &mut Builder, op: CompareOp, x: Value, real: f64) -> Value {
    let real = b.float(b.type_of(x), real);
    b.compare(op, x, real)
}

fn times(b: &mut Builder, vector: Value, scalar: Value) -> Value {
    let factor = b.splat(scalar, b.type_of(vector).lanes());
    b.binary(Mul, vector, factor)
}

fn dot(b: &mut Builder, x: Value, y: Value) -> Value {
    if b.type_of(x).is_vector() && b.type_of(x).component().is_float() {
        return b.math(MathOp::Dot, &[x, y]);
    }
    let (x, y) = (b.parts(x), b.parts(y));
    sum_of_products(b, &x, &y)
}

fn reduce(b: &mut Builder, op: BinaryOp, values: &[Value]) -> Value {
    values[1..].iter().fold(values[0], |total, &value| b.binary(op, total, value))
}

fn sum_of_products(b: &mut Builder, x: &[Value], y: &[Value]) -> Value {
    let first = b.binary(Mul, x[0], y[0]);
    x.iter().zip(y).skip(1).fold(first, |total, (&x, &y)| b.math(MathOp::Mad, &[x, y, total]))
}

fn atan2(b: &mut Builder, y: Value, x: Value) -> Value {
    let ty = b.type_of(x);
    let slope = b.binary(Div, y, x);
    let angle = b.math(MathOp::Atan, &[slope]);
    let is_below = compare_with(b, CompareOp::Lt, y, 0.0);
    let [half_turn, quarter_turn] = [PI, FRAC_PI_2].map(|turn| {
        let (down, up) = (b.float(ty, -turn), b.float(ty, turn));
        b.select(is_below, down, up)
    });
    let (is_left, turned) = (compare_with(b, CompareOp::Lt, x, 0.0), b.binary(Add, angle, half_turn));
    let angle = b.select(is_left, turned, angle);
    let is_upright = compare_with(b, CompareOp::Eq, x, 0.0);
    b.select(is_upright, quarter_turn, angle)
}

/// `y` times the signed fraction of `x / y`. Unlike `x - y * trunc(x / y)`, rounding cannot give this the wrong sign.
fn fmod(b: &mut Builder, x: Value, y: Value) -> Value {
    let quotient = b.binary(Div, x, y);
    let magnitude = b.math(MathOp::Abs, &[quotient]);
    let fraction = b.math(MathOp::Frac, &[magnitude]);
    let (is_positive, negated) = (compare_with(b, CompareOp::Ge, quotient, 0.0), b.unary(UnaryOp::Neg, fraction));
    let signed = b.select(is_positive, fraction, negated);
    b.binary(Mul, signed, y)
}

fn smooth_step(b: &mut Builder, low: Value, high: Value, x: Value) -> Value {
    let (gone, way) = (b.binary(Sub, x, low), b.binary(Sub, high, low));
    let share = b.binary(Div, gone, way);
    let t = b.math(MathOp::Saturate, &[share]);
    let (squared, doubled) = (b.binary(Mul, t, t), scale(b, t, 2.0));
    let ease = subtract_from(b, 3.0, doubled);
    b.binary(Mul, squared, ease)
}

/// Tests the exponent's bits, since a driver may assume that arithmetic sees no infinity and no denormal.
fn classify(b: &mut Builder, x: Value, must_be_normal: bool) -> Value {
    let x = b.convert(x, b.type_of(x).component().full_precision());
    let scalar = b.type_of(x).component();
    let bits = b.bitcast(x, b.type_of(x).with_component(scalar.to_unsigned()));
    let all_ones = b.int(b.type_of(bits), Number::float(scalar, f64::INFINITY).bits() as i64);
    let exponent = b.binary(And, bits, all_ones);
    let is_finite = b.compare(CompareOp::Ne, exponent, all_ones);
    if !must_be_normal {
        return is_finite;
    }
    let is_large_enough = compare_with(b, CompareOp::Ne, exponent, 0.0);
    b.binary(And, is_finite, is_large_enough)
}

fn refract(b: &mut Builder, incident: Value, normal: Value, ratio: Value) -> Value {
    let cosine = dot(b, incident, normal);
    let (cosine_squared, ratio_squared) = (b.binary(Mul, cosine, cosine), b.binary(Mul, ratio, ratio));
    let sine_squared = subtract_from(b, 1.0, cosine_squared);
    let bent_sine_squared = b.binary(Mul, sine_squared, ratio_squared);
    let bent_cosine_squared = subtract_from(b, 1.0, bent_sine_squared);
    let (bent_cosine, scaled_cosine) = (b.math(MathOp::Sqrt, &[bent_cosine_squared]), b.binary(Mul, ratio, cosine));
    let depth = b.binary(Add, scaled_cosine, bent_cosine);
    let (along, across) = (times(b, incident, ratio), times(b, normal, depth));
    let (bent, none) = (b.binary(Sub, along, across), b.zero(b.type_of(incident)));
    let gets_through = compare_with(b, CompareOp::Ge, bent_cosine_squared, 0.0);
    b.select(gets_through, bent, none)
}

fn rows(b: &mut Builder, matrix: Value) -> Vec<Values> {
    b.parts(matrix).into_iter().map(|row| b.parts(row)).collect()
}

fn columns(b: &mut Builder, matrix: Value) -> Vec<Values> {
    let rows = rows(b, matrix);
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

/// A vector is a row on the left and a column on the right.
fn matrix_product(b: &mut Builder, ty: TypeId, left: Value, right: Value) -> Value {
    let rows = if b.type_of(left).is_vector() { vec![b.parts(left)] } else { rows(b, left) };
    let columns = if b.type_of(right).is_vector() { vec![b.parts(right)] } else { columns(b, right) };
    let product_row = |row: &Values| {
        let elements: Values = columns.iter().map(|column| sum_of_products(b, row, column)).collect();
        b.vector(&elements)
    };
    let rows: Values = rows.iter().map(product_row).collect();
    b.construct(ty, &rows)
}

/// Of the last rows of these columns, by cofactors. The builder merges the minors that repeat.
fn determinant(b: &mut Builder, columns: &[&Values]) -> Value {
    let row = columns[0].len() - columns.len();
    let mut total = None;
    for (index, column) in columns.iter().enumerate() {
        let others = [&columns[..index], &columns[index + 1..]].concat();
        let minor = if others.is_empty() { return column[row] } else { determinant(b, &others) };
        let term = b.binary(Mul, column[row], minor);
        total = Some(total.map_or(term, |total| b.binary(if index % 2 == 0 { Add } else { Sub }, total, term)));
    }
    total.expect("a matrix has columns")
}

fn by_lane(b: &mut Builder, scalar: Scalar, amounts: [i64; 4]) -> Value {
    let lanes = amounts.map(|amount| b.int(TypeId::scalar(scalar), amount));
    b.vector(&lanes)
}

fn unpack_bytes(b: &mut Builder, packed: Value, to: Scalar) -> Value {
    let word = if to.is_signed() { Scalar::I32 } else { Scalar::U32 };
    let packed = b.convert(packed, word);
    let (copies, to_top) = (b.splat(packed, 4), by_lane(b, word, [24, 16, 8, 0]));
    let at_top = b.binary(Shl, copies, to_top);
    let extended = b.binary_int(Shr, at_top, 24);
    b.convert(extended, to)
}

fn pack_bytes(b: &mut Builder, mut lanes: Value, range: Option<[i64; 2]>) -> Value {
    if let Some(range) = range {
        let [low, high] = range.map(|bound| b.int(b.type_of(lanes), bound));
        lanes = b.math(MathOp::Clamp, &[lanes, low, high]);
    }
    let words = b.convert(lanes, Scalar::U32);
    let (bytes, places) = (b.binary_int(And, words, 0xFF), by_lane(b, Scalar::U32, [0, 8, 16, 24]));
    let placed = b.binary(Shl, bytes, places);
    let parts = b.parts(placed);
    reduce(b, Or, &parts)
}

/// The sum of the bytes' distances, leaving out those where the reference is zero.
fn masked_difference(b: &mut Builder, reference: Value, source: Value) -> Value {
    let [reference, source] = [reference, source].map(|packed| unpack_bytes(b, packed, Scalar::U32));
    let [high, low] = [MathOp::Max, MathOp::Min].map(|bound| b.math(bound, &[reference, source]));
    let (distances, counts) = (b.binary(Sub, high, low), b.convert(reference, Scalar::Bool));
    let counted = b.select(counts, distances, reference);
    let parts = b.parts(counted);
    reduce(b, Add, &parts)
}
