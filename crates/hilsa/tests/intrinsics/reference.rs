//! What the arithmetic intrinsics give, worked out with Rust's own arithmetic and none of the compiler's.

use std::f64::consts::PI;

use hilsa_sema::{Numeric, ScalarType};

#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// Of any range; its type keeps the low bits.
    Integer(i128),
    Exact(f64),
    /// A float that depends on how the device rounds.
    Near(f64),
}

use Number::*;

impl Number {
    pub fn real(self) -> f64 {
        match self {
            Integer(integer) => integer as f64,
            Exact(real) | Near(real) => real,
        }
    }

    pub fn integer(self) -> i128 {
        if let Integer(integer) = self { integer } else { self.real() as i128 }
    }
}

pub struct Operand {
    pub ty: Numeric,
    /// A matrix goes by rows.
    pub components: Vec<Number>,
}

/// Every real here is exact in half precision, and so is a sum of a few products of the first list's.
const REALS: &[f64] = &[-2.5, 0.75, 1.5, -0.25, 2.0, 0.5, -1.5, 2.5, -1.0, 0.25, 3.0];
const POSITIVE: &[f64] = &[0.25, 2.0, 1.0, 3.5, 0.75, 1.5, 4.0];
const UNIT: &[f64] = &[-0.75, 0.5, 0.125, -0.25, 0.875, 0.0, -0.5];
const SPECIAL: &[f64] = &[f64::NAN, 1.5, f64::INFINITY, 0.0, -2.0, f64::NEG_INFINITY, 0.25];
const WITH_ZERO: &[f64] = &[-2.5, 0.0, 1.5, 0.5, -0.25];

/// Each type takes the low bits. For every width, some have the sign bit and some do not.
const INTEGERS: &[i128] =
    &[-7, 0x1234_5678_9ABC_DEF0, 0, 300, -1, 0x0F00_0000_7000_8100, 1, -0x7654_0000_0000, 0x40, -200, 0x5555_0001];

/// The operands of the functions that are not defined, or not well tried, on [`REALS`].
const DOMAINS: &[(&[&str], &[&[f64]])] = &[
    (&["sqrt", "rsqrt", "log", "log2", "log10"], &[POSITIVE]),
    // Before HLSL 202x, the targets differ in the sign of the mantissa.
    (&["frexp"], &[POSITIVE]),
    (&["pow"], &[POSITIVE, UNIT]),
    (&["asin", "acos", "tan"], &[UNIT]),
    (&["isnan", "isinf", "isfinite", "isnormal"], &[SPECIAL]),
    (&["sign", "abs", "saturate"], &[WITH_ZERO]),
    (&["step"], &[&[0.5, 1.5, -1.5], REALS]),
    (&["determinant"], &[&[-1.0, 0.5, 2.0, 1.0, -0.5, 0.0, 1.5, 1.0, -1.5, 0.5, -2.0]]),
    (&["lit"], &[REALS, REALS, &[0.5, 2.0, 1.5]]),
    (&["refract"], &[UNIT, UNIT, &[0.5, 1.5, 0.75]]),
    (&["D3DCOLORtoUBYTE4"], &[&[0.0, 1.0, 0.5, 0.25, 0.875]]),
];

/// The inputs of one call. Each `round` gives others.
pub fn operands(name: &str, types: &[Numeric], round: usize) -> Vec<Operand> {
    let domains = DOMAINS.iter().find(|row| row.0.contains(&name)).map(|row| row.1);
    let operand = |(position, &ty): (usize, &Numeric)| {
        let reals = domains.map_or(REALS, |domains| domains[position]);
        let component = |index: usize| {
            // Each position moves at its own pace, so that the operands meet in many combinations.
            let pick = round * (position + 1) + 4 * index + 2 * position;
            match (name, position, ty.scalar) {
                (.., ScalarType::Bool) => Integer([1, 0, 0, 1, 1, 1, 0, 1, 1, 1, 1][pick % 11]),
                ("clamp", 1, _) | ("smoothstep", 0, _) => number(ty.scalar, [-2.0, 1.0, 0.0][pick % 3]),
                ("clamp", 2, _) => number(ty.scalar, [2.0, 400.0][pick % 2]),
                ("smoothstep", 1, _) => Exact([2.0, 2.5][pick % 2]),
                ("f16tof32", ..) => Integer(half_bits(REALS[pick % REALS.len()]) + 0x1_0000 * (pick as i128 % 2)),
                // The bits of normal numbers, since a device may change those of others.
                ("asfloat" | "asfloat16", _, scalar) if scalar.is_integer() => {
                    Integer(wrap(scalar, float_bits(REALS[pick % REALS.len()], width(scalar))))
                }
                ("asdouble", 1, _) => Integer(float_bits(REALS[pick % REALS.len()], 64) >> 32),
                ("asuint", _, ScalarType::Double) => Exact(REALS[pick % REALS.len()] * PI),
                // A sum that overflows is undefined.
                ("msad4", 2, _) => Integer(pick as i128 * 100),
                (.., scalar) if scalar.is_float() => Exact(reals[pick % reals.len()]),
                (.., scalar) => Integer(wrap(scalar, INTEGERS[pick % INTEGERS.len()])),
            }
        };
        Operand { ty, components: (0..ty.shape.count().into()).map(component).collect() }
    };
    types.iter().enumerate().map(operand).collect()
}

/// A limit of a range in `scalar`. An unsigned type has nothing below zero.
fn number(scalar: ScalarType, value: f64) -> Number {
    match value as i128 {
        _ if scalar.is_float() => Exact(value),
        integer if scalar.is_unsigned() => Integer(integer.max(0)),
        integer => Integer(integer),
    }
}

pub fn width(scalar: ScalarType) -> u32 {
    match scalar {
        ScalarType::Float16 | ScalarType::Int16 | ScalarType::Uint16 => 16,
        ScalarType::Double | ScalarType::Int64 | ScalarType::Uint64 => 64,
        _ => 32,
    }
}

/// The value that the low bits of `integer` have in `scalar`.
pub fn wrap(scalar: ScalarType, integer: i128) -> i128 {
    let unused = 128 - width(scalar);
    if scalar.is_unsigned() { (((integer as u128) << unused) >> unused) as i128 } else { (integer << unused) >> unused }
}

/// For normal numbers that are exact in half precision.
fn half_bits(real: f64) -> i128 {
    let bits = i128::from((real as f32).to_bits());
    (bits >> 31 << 15) | (((bits >> 23 & 0xFF) - 127 + 15) << 10) | (bits >> 13 & 0x3FF)
}

fn half_from_bits(bits: i128) -> f64 {
    let magnitude = (1.0 + (bits & 0x3FF) as f64 / 1024.0) * 2f64.powi((bits >> 10 & 0x1F) as i32 - 15);
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

fn float_bits(real: f64, width: u32) -> i128 {
    match width {
        16 => half_bits(real),
        32 => (real as f32).to_bits().into(),
        _ => real.to_bits().into(),
    }
}

/// The components of the result and then of each output, or `None` for a function that is not known here.
pub fn evaluate(name: &str, operands: &[Operand]) -> Option<Vec<Number>> {
    if let Some(whole) = of_vectors(name, operands).or_else(|| of_packed_words(name, operands)) {
        return Some(whole);
    }
    let count = operands.iter().map(|operand| operand.components.len()).max()?;
    let scalar = operands.last()?.ty.scalar;
    let component = |index: usize| {
        let numbers: Vec<_> = operands.iter().map(|it| it.components[index % it.components.len()]).collect();
        match (name, &numbers[..]) {
            ("select", &[condition, then, otherwise]) => {
                Some(vec![if condition.integer() != 0 { then } else { otherwise }])
            }
            _ if scalar.is_float() => {
                of_reals(name, &Vec::from_iter(numbers.iter().map(|it| it.real())), width(scalar))
            }
            _ => Some(vec![of_integers(name, &Vec::from_iter(numbers.iter().map(|it| it.integer())), width(scalar))?]),
        }
    };
    let components: Vec<Vec<Number>> = (0..count).map(component).collect::<Option<_>>()?;
    Some((0..components[0].len()).flat_map(|output| components.iter().map(move |all| all[output])).collect())
}

fn of_reals(name: &str, operands: &[f64], width: u32) -> Option<Vec<Number>> {
    let truth = |holds: bool| Integer(holds.into());
    Some(vec![match (name, operands) {
        ("abs", &[x]) => Exact(x.abs()),
        ("sign", &[x]) => Integer(i128::from(x > 0.0) - i128::from(x < 0.0)),
        ("min", &[x, y]) => Exact(x.min(y)),
        ("max", &[x, y]) => Exact(x.max(y)),
        ("clamp", &[x, low, high]) => Exact(x.clamp(low, high)),
        ("saturate", &[x]) => Exact(x.clamp(0.0, 1.0)),
        ("mad" | "fma", &[a, b, c]) => Exact(a.mul_add(b, c)),
        ("rcp", &[x]) => Near(x.recip()),
        ("floor", &[x]) => Exact(x.floor()),
        ("ceil", &[x]) => Exact(x.ceil()),
        ("round", &[x]) => Exact(x.round_ties_even()),
        ("trunc", &[x]) => Exact(x.trunc()),
        ("frac", &[x]) => Exact(x - x.floor()),
        ("fmod", &[x, y]) => Near(x % y),
        ("modf", &[x]) => return Some(vec![Exact(x.fract()), Exact(x.trunc())]),
        ("lerp", &[from, to, s]) => Exact(from + s * (to - from)),
        ("step", &[edge, x]) => Exact(if x < edge { 0.0 } else { 1.0 }),
        ("smoothstep", &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            Near(3.0 * t.powi(2) - 2.0 * t.powi(3))
        }
        ("sqrt", &[x]) => Near(x.sqrt()),
        ("rsqrt", &[x]) => Near(x.sqrt().recip()),
        ("pow", &[x, y]) => Near(x.powf(y)),
        ("exp", &[x]) => Near(x.exp()),
        ("exp2", &[x]) => Near(x.exp2()),
        ("log", &[x]) => Near(x.ln()),
        ("log2", &[x]) => Near(x.log2()),
        ("log10", &[x]) => Near(x.log10()),
        ("ldexp", &[x, exponent]) => Near(x * exponent.exp2()),
        ("frexp", &[x]) => {
            let exponent = x.abs().log2().floor() + 1.0;
            return Some(vec![Exact(x / exponent.exp2()), Exact(exponent)]);
        }
        ("sin", &[x]) => Near(x.sin()),
        ("cos", &[x]) => Near(x.cos()),
        ("tan", &[x]) => Near(x.tan()),
        ("sincos", &[x]) => return Some(vec![Near(x.sin()), Near(x.cos())]),
        ("asin", &[x]) => Near(x.asin()),
        ("acos", &[x]) => Near(x.acos()),
        ("atan", &[x]) => Near(x.atan()),
        ("atan2", &[y, x]) => Near(y.atan2(x)),
        ("sinh", &[x]) => Near(x.sinh()),
        ("cosh", &[x]) => Near(x.cosh()),
        ("tanh", &[x]) => Near(x.tanh()),
        ("degrees", &[x]) => Near(x.to_degrees()),
        ("radians", &[x]) => Near(x.to_radians()),
        ("isnan", &[x]) => truth(x.is_nan()),
        ("isinf", &[x]) => truth(x.is_infinite()),
        ("isfinite", &[x]) => truth(x.is_finite()),
        ("isnormal", &[x]) => truth(x.is_normal()),
        ("asfloat" | "asfloat16", &[x]) => Exact(x),
        ("asuint", &[x]) if width == 64 => {
            return Some(vec![Integer(x.to_bits().into()), Integer((x.to_bits() >> 32).into())]);
        }
        ("asint" | "asuint" | "asint16" | "asuint16", &[x]) => Integer(float_bits(x, width)),
        ("f32tof16", &[x]) => Integer(half_bits(x)),
        _ => return None,
    }])
}

fn of_integers(name: &str, operands: &[i128], width: u32) -> Option<Number> {
    let bits = operands[0] as u128 & ((1 << width) - 1);
    Some(Integer(match (name, operands) {
        ("abs", &[x]) => x.abs(),
        ("sign", &[x]) => x.signum(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("clamp", &[x, low, high]) => x.clamp(low, high),
        ("mad", &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        ("and", &[x, y]) => x & y,
        ("or", &[x, y]) => x | y,
        ("asint" | "asuint" | "asint16" | "asuint16", &[x]) => x,
        ("asfloat", &[x]) => return Some(Exact(f32::from_bits(x as u32).into())),
        ("asfloat16" | "f16tof32", &[x]) => return Some(Exact(half_from_bits(x))),
        ("asdouble", &[low, high]) => return Some(Exact(f64::from_bits((high << 32 | low) as u64))),
        ("countbits", _) => bits.count_ones().into(),
        ("firstbitlow", &[0]) | ("firstbithigh", &[0 | -1]) => -1,
        ("firstbitlow", _) => bits.trailing_zeros().into(),
        ("firstbithigh", &[x]) => (if x < 0 { !x } else { x }).ilog2().into(),
        ("reversebits", _) => (bits.reverse_bits() >> (128 - width)) as i128,
        _ => return None,
    }))
}

fn of_packed_words(name: &str, operands: &[Operand]) -> Option<Vec<Number>> {
    let words = |position: usize| operands[position].components.iter().map(|number| number.integer());
    let bytes = |position: usize| words(position).flat_map(|word| (word as u32).to_le_bytes());
    let unsigned = |position| bytes(position).map(i128::from);
    let signed = |position| bytes(position).map(|byte| i128::from(byte as i8));
    let pack = |low, high| vec![words(0).rev().fold(0, |packed, it: i128| packed << 8 | it.clamp(low, high) & 0xFF)];
    let integers: Vec<i128> = match name {
        "any" => vec![words(0).any(|word| word != 0).into()],
        "all" => vec![words(0).all(|word| word != 0).into()],
        "pack_s8" | "pack_u8" => pack(i128::MIN, i128::MAX),
        "pack_clamp_s8" => pack(-128, 127),
        "pack_clamp_u8" => pack(0, 255),
        "unpack_s8s16" | "unpack_s8s32" => signed(0).collect(),
        "unpack_u8u16" | "unpack_u8u32" => unsigned(0).collect(),
        "dot4add_i8packed" => vec![signed(0).zip(signed(1)).map(|(a, b)| a * b).chain(words(2)).sum()],
        "dot4add_u8packed" => vec![unsigned(0).zip(unsigned(1)).map(|(a, b)| a * b).chain(words(2)).sum()],
        "AddUint64" => {
            let sums: Vec<_> = words(0).zip(words(1)).map(|(x, y)| x + y).collect();
            sums.chunks(2).flat_map(|pair| [pair[0], pair[1] + (pair[0] >> 32)]).collect()
        }
        "msad4" => {
            let pairs = |offset| unsigned(0).zip(unsigned(1).skip(offset)).filter(|pair| pair.0 != 0);
            let difference = |offset| pairs(offset).map(|(a, b)| (a - b).abs()).sum::<i128>();
            words(2).enumerate().map(|(offset, sum)| sum + difference(offset)).collect()
        }
        "D3DCOLORtoUBYTE4" => [2, 1, 0, 3].map(|it| (operands[0].components[it].real() * 255.001_953) as i128).into(),
        _ => return None,
    };
    Some(integers.into_iter().map(Integer).collect())
}

fn product(left: Number, right: Number) -> Number {
    match (left, right) {
        (Integer(left), Integer(right)) => Integer(left.wrapping_mul(right)),
        _ => Exact(left.real() * right.real()),
    }
}

fn dot(pairs: impl Iterator<Item = (Number, Number)>) -> Number {
    let sum = |left, right| match (left, right) {
        (Integer(left), Integer(right)) => Integer(i128::wrapping_add(left, right)),
        _ => Exact(left.real() + right.real()),
    };
    pairs.map(|(left, right)| product(left, right)).fold(Integer(0), sum)
}

fn determinant(rows: &[Vec<f64>]) -> f64 {
    let Some((first, rest)) = rows.split_first() else { return 1.0 };
    let minor = |column| Vec::from_iter(rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()));
    (0..first.len()).map(|column| (-1f64).powi(column as i32) * first[column] * determinant(&minor(column))).sum()
}

fn of_vectors(name: &str, operands: &[Operand]) -> Option<Vec<Number>> {
    let (first, last) = (&operands[0].components, &operands.last()?.components);
    let reals: Vec<Vec<f64>> = operands.iter().map(|it| it.components.iter().map(|it| it.real()).collect()).collect();
    let inner = |u: &[f64], v: &[f64]| u.iter().zip(v).map(|(u, v)| u * v).sum::<f64>();
    let mix = |a: f64, u: &[f64], b: f64, v: &[f64]| Vec::from_iter(u.iter().zip(v).map(|(u, v)| a * u + b * v));
    let columns = usize::from(operands[0].ty.shape.extents().1);
    let near: Vec<f64> = match (name, &reals[..]) {
        ("mul", _) if first.len() == 1 && !operands[0].ty.shape.is_matrix() || last.len() == 1 => {
            return Some(first.iter().flat_map(|&a| last.iter().map(move |&b| product(a, b))).collect());
        }
        ("mul" | "dot", _) => {
            // A vector on the left is a row, and one on the right a column.
            let across = last.len() / columns;
            let cell =
                |row: &[Number], column| dot(row.iter().copied().zip(last[column..].iter().copied().step_by(across)));
            return Some(first.chunks(columns).flat_map(|row| (0..across).map(move |it| cell(row, it))).collect());
        }
        ("transpose", _) => {
            return Some((0..columns).flat_map(|it| first[it..].iter().step_by(columns)).copied().collect());
        }
        ("dst", _) => return Some(vec![Integer(1), product(first[1], last[1]), first[2], last[3]]),
        ("dot2add", [a, b, sum]) => vec![inner(a, b) + sum[0]],
        ("cross", [u, v]) => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]).into(),
        ("length", [v]) => vec![inner(v, v).sqrt()],
        ("distance", [u, v]) => vec![u.iter().zip(v).map(|(u, v)| (u - v).powi(2)).sum::<f64>().sqrt()],
        ("normalize", [v]) => v.iter().map(|component| component / inner(v, v).sqrt()).collect(),
        ("reflect", [incident, normal]) => mix(1.0, incident, -2.0 * inner(incident, normal), normal),
        ("refract", [incident, normal, ratio]) => {
            let (cosine, ratio) = (inner(incident, normal), ratio[0]);
            match 1.0 - ratio * ratio * (1.0 - cosine * cosine) {
                ..0.0 => vec![0.0; incident.len()],
                square => mix(ratio, incident, -(ratio * cosine + square.sqrt()), normal),
            }
        }
        ("faceforward", [v, incident, normal]) => {
            mix(if inner(incident, normal) < 0.0 { 1.0 } else { -1.0 }, v, 0.0, v)
        }
        ("determinant", [m]) => vec![determinant(&Vec::from_iter(m.chunks(columns).map(<[f64]>::to_vec)))],
        ("lit", [diffuse, specular, power]) => {
            let is_lit = diffuse[0] >= 0.0 && specular[0] >= 0.0;
            vec![1.0, diffuse[0].max(0.0), if is_lit { specular[0].powf(power[0]) } else { 0.0 }, 1.0]
        }
        _ => return None,
    };
    Some(near.into_iter().map(Near).collect())
}
