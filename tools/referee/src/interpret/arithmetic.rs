//! Numbers, and what LLVM's instructions and DXIL's intrinsics make of them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use anyhow::{Context, Result, bail};
use half::f16;

use super::POISON;

#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    pub width: u32,
    pub is_float: bool,
}

impl Scalar {
    pub const I32: Self = Self { width: 32, is_float: false };
    pub const BOOL: Self = Self { width: 1, is_float: false };

    /// By a type's name or an overload's suffix. Any other type counts as a word.
    pub fn named(name: &str) -> Self {
        let name = [("half", "f16"), ("float", "f32"), ("double", "f64")]
            .into_iter()
            .find_map(|(long, short)| (long == name).then_some(short))
            .unwrap_or(name);
        let width = name.get(1..).and_then(|digits| digits.parse().ok());
        width.map_or(Self::I32, |width| Self { width, is_float: name.starts_with('f') })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub scalar: Scalar,
    pub bits: u64,
}

impl Number {
    pub fn new(scalar: Scalar, bits: u64) -> Self {
        Self { scalar, bits: bits & u64::MAX >> (64 - scalar.width) }
    }

    fn rounded(scalar: Scalar, real: f64) -> Self {
        let bits = match scalar.width {
            16 => f16::from_f64(real).to_bits().into(),
            32 => (real as f32).to_bits().into(),
            _ => real.to_bits(),
        };
        Self { scalar, bits }
    }

    pub fn parse(scalar: Scalar, literal: &str) -> Result<Self> {
        Ok(match (literal, literal.strip_prefix("0xH"), literal.strip_prefix("0x")) {
            ("undef", ..) => Self::new(scalar, POISON),
            ("true" | "false", ..) => Self::new(scalar, (literal == "true").into()),
            (_, Some(half), _) => Self::new(scalar, u64::from_str_radix(half, 16)?),
            (_, _, Some(double)) => Self::rounded(scalar, f64::from_bits(u64::from_str_radix(double, 16)?)),
            _ if scalar.is_float => Self::rounded(scalar, literal.parse()?),
            _ => Self::new(scalar, literal.parse::<i64>()? as u64),
        })
    }

    pub fn signed(self) -> i64 {
        (self.bits << (64 - self.scalar.width)) as i64 >> (64 - self.scalar.width)
    }

    pub fn real(self) -> f64 {
        match self.scalar.width {
            16 => f16::from_bits(self.bits as u16).to_f64(),
            32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }
}

/// A binary instruction, or the operation of an `atomicrmw`.
pub fn binary(operation: &str, left: Number, right: Number) -> Result<Number> {
    let (a, b, signed_a, signed_b) = (left.bits, right.bits, left.signed(), right.signed());
    let shift = (b < left.scalar.width.into()).then_some(b);
    let real = |apply: fn(f64, f64) -> f64| Some(Number::rounded(left.scalar, apply(left.real(), right.real())).bits);
    let bits = match operation {
        "add" => Some(a.wrapping_add(b)),
        "sub" => Some(a.wrapping_sub(b)),
        "mul" => Some(a.wrapping_mul(b)),
        "udiv" => a.checked_div(b),
        "urem" => a.checked_rem(b),
        "sdiv" => signed_a.checked_div(signed_b).map(i64::cast_unsigned),
        "srem" => signed_a.checked_rem(signed_b).map(i64::cast_unsigned),
        "shl" => shift.map(|shift| a << shift),
        "lshr" => shift.map(|shift| a >> shift),
        "ashr" => shift.map(|shift| (signed_a >> shift) as u64),
        "and" => Some(a & b),
        "or" => Some(a | b),
        "xor" => Some(a ^ b),
        "min" => Some(signed_a.min(signed_b) as u64),
        "max" => Some(signed_a.max(signed_b) as u64),
        "umin" => Some(a.min(b)),
        "umax" => Some(a.max(b)),
        "xchg" => Some(b),
        "fadd" => real(|a, b| a + b),
        "fsub" => real(|a, b| a - b),
        "fmul" => real(|a, b| a * b),
        "fmin" => real(f64::min),
        "fmax" => real(f64::max),
        "fdiv" => real(|a, b| a / b),
        _ => bail!("cannot interpret `{operation}`"),
    };
    Ok(Number::new(left.scalar, bits.unwrap_or(POISON)))
}

pub fn compare(predicate: &str, left: Number, right: Number) -> Result<Number> {
    const RELATIONS: [(&str, &[Ordering]); 6] = [
        ("eq", &[Equal]),
        ("ne", &[Less, Greater]),
        ("lt", &[Less]),
        ("le", &[Less, Equal]),
        ("gt", &[Greater]),
        ("ge", &[Greater, Equal]),
    ];
    let (_, accepted) = RELATIONS.iter().find(|row| predicate.ends_with(row.0)).context("unknown predicate")?;
    let order = match left.scalar.is_float {
        true => left.real().partial_cmp(&right.real()),
        false if predicate.starts_with('s') => Some(left.signed().cmp(&right.signed())),
        false => Some(left.bits.cmp(&right.bits)),
    };
    let holds = order.map_or(predicate.starts_with('u'), |order| accepted.contains(&order));
    Ok(Number::new(Scalar::BOOL, holds.into()))
}

pub fn convert(operation: &str, from: Number, to: Scalar) -> Result<Number> {
    Ok(match operation {
        "trunc" | "zext" | "bitcast" => Number::new(to, from.bits),
        "sext" => Number::new(to, from.signed() as u64),
        "fptoui" => Number::new(to, from.real() as u64),
        "fptosi" => Number::new(to, from.real() as i64 as u64),
        "uitofp" => Number::rounded(to, from.bits as f64),
        "sitofp" => Number::rounded(to, from.signed() as f64),
        "fpext" | "fptrunc" => Number::rounded(to, from.real()),
        _ => bail!("cannot interpret `{operation}`"),
    })
}

type Formula = fn(&[f64]) -> f64;

/// By DXIL's operation codes.
const REAL_INTRINSICS: [(u64, Formula); 13] = [
    (6, |x| x[0].abs()),
    (7, |x| x[0].clamp(0.0, 1.0)),
    (22, |x| x[0] - x[0].floor()),
    (26, |x| x[0].round_ties_even()),
    (27, |x| x[0].floor()),
    (28, |x| x[0].ceil()),
    (29, |x| x[0].trunc()),
    (35, |x| x[0].max(x[1])),
    (36, |x| x[0].min(x[1])),
    (46, |x| x[0] * x[1] + x[2]),
    (54, dot),
    (55, dot),
    (56, dot),
];

fn dot(operands: &[f64]) -> f64 {
    let (left, right) = operands.split_at(operands.len() / 2);
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

pub fn intrinsic(opcode: u64, operands: &[Number]) -> Result<Number> {
    const EXTREMES: [&str; 4] = ["max", "min", "umax", "umin"];
    let formula = REAL_INTRINSICS.iter().find(|row| row.0 == opcode).map(|row| row.1);
    match (opcode, operands, formula) {
        (_, &[first, ..], Some(formula)) => {
            Ok(Number::rounded(first.scalar, formula(&operands.iter().map(|it| it.real()).collect::<Vec<_>>())))
        }
        (30, &[x], _) => Ok(Number::new(x.scalar, x.bits.reverse_bits() >> (64 - x.scalar.width))),
        (31, &[x], _) => Ok(Number::new(Scalar::I32, x.bits.count_ones().into())),
        (37..=40, &[a, b], _) => binary(EXTREMES[opcode as usize - 37], a, b),
        (48 | 49, &[a, b, c], _) => binary("add", binary("mul", a, b)?, c),
        _ => bail!("cannot interpret operation {opcode}"),
    }
}
