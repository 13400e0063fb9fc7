//! The instructions that only compute. Most are LLVM's or DXIL's under another name.

use anyhow::{Context, Result, bail};
use spirv::{GlslStd450Op as Glsl, Op};

use super::{Machine, Value};
use crate::interpret::POISON;
use crate::interpret::arithmetic::{Number, Scalar, binary, compare, convert, intrinsic};
use crate::interpret::watches::bit_field;

#[rustfmt::skip]
const BINARY: &[(Op, &str)] = &[
    (Op::IAdd, "add"), (Op::ISub, "sub"), (Op::IMul, "mul"), (Op::UDiv, "udiv"), (Op::SDiv, "sdiv"), (Op::UMod, "urem"),
    (Op::SRem, "srem"), (Op::FAdd, "fadd"), (Op::FSub, "fsub"), (Op::FMul, "fmul"), (Op::FDiv, "fdiv"),
    (Op::VectorTimesScalar, "fmul"), (Op::MatrixTimesScalar, "fmul"), (Op::ShiftLeftLogical, "shl"),
    (Op::ShiftRightLogical, "lshr"), (Op::ShiftRightArithmetic, "ashr"), (Op::BitwiseAnd, "and"), (Op::BitwiseOr, "or"),
    (Op::BitwiseXor, "xor"), (Op::LogicalAnd, "and"), (Op::LogicalOr, "or"),
];
#[rustfmt::skip]
const COMPARISONS: &[(Op, &str)] = &[
    (Op::IEqual, "eq"), (Op::INotEqual, "ne"), (Op::LogicalEqual, "eq"), (Op::LogicalNotEqual, "ne"),
    (Op::ULessThan, "ult"), (Op::ULessThanEqual, "ule"), (Op::UGreaterThan, "ugt"), (Op::UGreaterThanEqual, "uge"),
    (Op::SLessThan, "slt"), (Op::SLessThanEqual, "sle"), (Op::SGreaterThan, "sgt"), (Op::SGreaterThanEqual, "sge"),
    (Op::FOrdLessThan, "olt"), (Op::FOrdLessThanEqual, "ole"), (Op::FOrdGreaterThan, "ogt"),
    (Op::FOrdGreaterThanEqual, "oge"), (Op::FOrdEqual, "oeq"), (Op::FOrdNotEqual, "one"), (Op::FUnordNotEqual, "une"),
];
#[rustfmt::skip]
const CONVERSIONS: &[(Op, &str)] = &[
    (Op::UConvert, "zext"), (Op::SConvert, "sext"), (Op::FConvert, "fpext"), (Op::ConvertFToU, "fptoui"),
    (Op::ConvertFToS, "fptosi"), (Op::ConvertUToF, "uitofp"), (Op::ConvertSToF, "sitofp"),
];
/// With DXIL's operation codes.
#[rustfmt::skip]
const FUNCTIONS: &[(Glsl, u64)] = &[
    (Glsl::FAbs, 6), (Glsl::Fract, 22), (Glsl::RoundEven, 26), (Glsl::Floor, 27), (Glsl::Ceil, 28), (Glsl::Trunc, 29),
    (Glsl::FMax, 35), (Glsl::NMax, 35), (Glsl::FMin, 36), (Glsl::NMin, 36), (Glsl::SMax, 37), (Glsl::SMin, 38),
    (Glsl::UMax, 39), (Glsl::UMin, 40), (Glsl::Fma, 46),
];
const CLAMPS: [(Glsl, [&str; 2]); 4] = [
    (Glsl::FClamp, ["fmax", "fmin"]),
    (Glsl::NClamp, ["fmax", "fmin"]),
    (Glsl::SClamp, ["max", "min"]),
    (Glsl::UClamp, ["umax", "umin"]),
];
const BIT_REVERSE: u64 = 30;
const COUNT_BITS: u64 = 31;
const DOT: u64 = 54;

fn row<K: PartialEq, V: Copy>(table: &[(K, V)], key: K) -> Option<V> {
    table.iter().find(|row| row.0 == key).map(|row| row.1)
}

/// Applies a function to each lane. A scalar operand serves all lanes.
fn each_lane(operands: &[&Value], apply: &dyn Fn(&[Number]) -> Result<Number>) -> Result<Value> {
    let Some(count) = operands.iter().find_map(|it| if let Value::List(parts) = it { Some(parts.len()) } else { None })
    else {
        return apply(&operands.iter().map(|it| it.number()).collect::<Result<Vec<_>>>()?).map(Value::Number);
    };
    let lane = |index: usize| operands.iter().map(|it| it.parts().get(index).unwrap_or(it)).collect::<Vec<_>>();
    (0..count).map(|index| each_lane(&lane(index), apply)).collect::<Result<_>>().map(Value::List)
}

fn dot(left: &Value, right: &Value) -> Result<Value> {
    intrinsic(DOT, &[left.numbers()?, right.numbers()?].concat()).map(Value::Number)
}

fn transpose(matrix: &Value) -> Value {
    let row = |index: usize| Value::List(matrix.parts().iter().map(|column| column.parts()[index].clone()).collect());
    Value::List((0..matrix.parts()[0].parts().len()).map(row).collect())
}

fn each_part(whole: &Value, apply: impl Fn(&Value) -> Result<Value>) -> Result<Value> {
    whole.parts().iter().map(apply).collect::<Result<_>>().map(Value::List)
}

fn function(function: Glsl, lanes: &[Number]) -> Result<Number> {
    let (first, whole) = (lanes[0], |value: i64| Number::new(Scalar { width: 64, is_float: false }, value as u64));
    let like_first =
        |value: i64| convert(if first.scalar.is_float { "sitofp" } else { "trunc" }, whole(value), first.scalar);
    match (function, row(FUNCTIONS, function), row(&CLAMPS, function)) {
        (_, Some(opcode), _) => intrinsic(opcode, lanes),
        (_, _, Some([max, min])) => binary(min, binary(max, first, lanes[1])?, lanes[2]),
        (Glsl::SAbs, ..) => like_first(first.signed().wrapping_abs()),
        (Glsl::SSign, ..) => like_first(first.signed().signum()),
        (Glsl::FSign, ..) => like_first(i64::from(first.real() > 0.0) - i64::from(first.real() < 0.0)),
        (Glsl::Step, ..) => like_first((lanes[1].real() >= first.real()).into()),
        _ => bail!("cannot interpret {function:?}"),
    }
}

fn lane(op: Op, result: Scalar, lanes: &[Number]) -> Result<Number> {
    let (first, zero) = (lanes[0], Number::new(result, 0));
    let field = |start: usize| (lanes[start].bits as u32, lanes[start + 1].bits as u32);
    match (op, row(BINARY, op), row(COMPARISONS, op), row(CONVERSIONS, op)) {
        (_, Some(name), ..) => binary(name, first, lanes[1]),
        (_, _, Some(predicate), _) => compare(predicate, first, lanes[1]),
        (.., Some(name)) => convert(name, first, result),
        (Op::SNegate, ..) => binary("sub", zero, first),
        (Op::FNegate, ..) => binary("fsub", zero, first),
        (Op::Not | Op::LogicalNot, ..) => Ok(Number::new(result, !first.bits)),
        (Op::Select, ..) => Ok(lanes[if first.bits == 1 { 1 } else { 2 }]),
        (Op::BitReverse, ..) => intrinsic(BIT_REVERSE, lanes),
        (Op::BitCount, ..) => intrinsic(COUNT_BITS, lanes),
        (Op::BitFieldUExtract | Op::BitFieldSExtract, ..) => {
            let bits = bit_field(first, field(1).0, field(1).1);
            convert(if op == Op::BitFieldSExtract { "sext" } else { "zext" }, bits, result)
        }
        (Op::BitFieldInsert, ..) => {
            let mask = (u64::MAX >> (64 - field(2).1)) << field(2).0;
            Ok(Number::new(result, first.bits & !mask | lanes[1].bits << field(2).0 & mask))
        }
        _ => bail!("cannot interpret it"),
    }
}

impl Machine<'_> {
    pub(super) fn compute(&self, op: Op, ty: u32, operands: &[u32]) -> Result<Value> {
        let all = |ids: &[u32]| ids.iter().map(|&id| self.value(id)).collect::<Result<Vec<_>>>();
        let poison = || self.filled(ty, POISON);
        Ok(match (op, operands) {
            (Op::CopyObject | Op::CopyLogical, &[only]) => self.value(only)?.clone(),
            (Op::CompositeConstruct | Op::ConstantComposite, _) if self.definition(ty).0 == Op::TypeVector => {
                Value::List(all(operands)?.into_iter().flat_map(Value::parts).cloned().collect())
            }
            (Op::CompositeConstruct | Op::ConstantComposite, _) => {
                Value::List(all(operands)?.into_iter().cloned().collect())
            }
            (Op::CompositeExtract, &[whole, ref path @ ..]) => {
                self.value(whole)?.clone().at(path).context("there is no such part")?.clone()
            }
            (Op::CompositeInsert, &[part, whole, ref path @ ..]) => self.with_part(whole, path, part)?,
            (Op::VectorInsertDynamic, &[whole, part, index]) => self.with_part(whole, &[self.word(index)?], part)?,
            (Op::VectorExtractDynamic, &[whole, index]) => {
                self.value(whole)?.parts().get(self.word(index)? as usize).cloned().map_or_else(poison, Ok)?
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) => {
                let lanes = [self.value(first)?.parts(), self.value(second)?.parts()].concat();
                Value::List(picks.iter().map(|&pick| lanes[pick as usize].clone()).collect())
            }
            (Op::Bitcast, &[only]) => self.bitcast(ty, &self.value(only)?.numbers()?)?,
            (Op::ExtInst, &[_, number, ref rest @ ..]) => {
                let which = Glsl::from_u32(number).context("unknown function")?;
                each_lane(&all(rest)?, &|lanes| function(which, lanes))?
            }
            _ => match (op, &all(operands)?[..]) {
                (Op::Any | Op::All, [vector]) => {
                    let is_set = vector.numbers()?.into_iter().map(|lane| lane.bits);
                    self.filled(ty, if op == Op::Any { is_set.max() } else { is_set.min() }.unwrap_or(0))?
                }
                (Op::Dot, [left, right]) => dot(left, right)?,
                (Op::Transpose, [matrix]) => transpose(matrix),
                (Op::VectorTimesMatrix, [vector, matrix]) => each_part(matrix, |column| dot(vector, column))?,
                (Op::MatrixTimesVector, [matrix, vector]) => each_part(&transpose(matrix), |row| dot(row, vector))?,
                (Op::MatrixTimesMatrix, [left, right]) => {
                    each_part(right, |column| each_part(&transpose(left), |row| dot(row, column)))?
                }
                (_, values) => each_lane(values, &|lanes| lane(op, self.scalar(ty)?, lanes))?,
            },
        })
    }

    fn with_part(&self, whole: u32, path: &[u32], part: u32) -> Result<Value> {
        let mut whole = self.value(whole)?.clone();
        *whole.at(path).context("there is no such part")? = self.value(part)?.clone();
        Ok(whole)
    }

    fn bitcast(&self, ty: u32, lanes: &[Number]) -> Result<Value> {
        let bytes: Vec<u8> = lanes
            .iter()
            .flat_map(|lane| lane.bits.to_le_bytes().into_iter().take(lane.scalar.width as usize / 8))
            .collect();
        let scalar = self.scalar(ty)?;
        let number =
            |bytes: &[u8]| Number::new(scalar, bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        Ok(Value::of_numbers(bytes.chunks(scalar.width as usize / 8).map(number).collect()))
    }
}
