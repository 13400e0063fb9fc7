//! The `dx.op` functions that work across a wave.

use anyhow::{Context, Result, bail};

use super::arithmetic::{self, Number, Scalar};
use super::{POISON, Value};

/// For each of DXIL's kinds of operation: on signed integers, on unsigned ones and on floats.
const ARITHMETIC: [[&str; 3]; 4] =
    [["add", "add", "fadd"], ["mul", "mul", "fmul"], ["min", "umin", "fmin"], ["max", "umax", "fmax"]];
const BITWISE: [&str; 3] = ["and", "or", "xor"];

/// The result in one lane. `lanes` has the operands in each active one, in ascending order.
pub fn call(opcode: u64, lane: usize, lanes: &[(usize, Vec<Number>)]) -> Result<Value> {
    let operands_in = |lane: usize| lanes.iter().find(|row| row.0 == lane).map(|row| row.1.as_slice());
    let all = || lanes.iter().map(|row| row.1[0]);
    let lower = || lanes.iter().filter(|row| row.0 < lane).map(|row| row.1[0]);
    let (boolean, word) =
        (|holds: bool| Number::new(Scalar::BOOL, holds.into()), |bits| Number::new(Scalar::I32, bits));
    let operation = |x: Number, kind: Number, sign: Number| {
        ARITHMETIC[kind.bits as usize][if x.scalar.is_float { 2 } else { sign.bits as usize }]
    };
    let number = match (opcode, operands_in(lane).context("the lane is not active")?) {
        (110, []) => boolean(lanes[0].0 == lane),
        (111, []) => word(lane as u64),
        (113, [_]) => boolean(all().any(|x| x.bits == 1)),
        (114, [_]) => boolean(all().all(|x| x.bits == 1)),
        (115, [own]) => boolean(all().all(|x| x.bits == own.bits)),
        (116, [_]) => {
            let ballot = lanes.iter().map(|row| row.1[0].bits << row.0).sum();
            return Ok(Value::List([ballot, 0, 0, 0].map(word).map(Value::Number).into()));
        }
        (117, [own, index]) => {
            operands_in(index.bits as usize).map_or(Number::new(own.scalar, POISON), |other| other[0])
        }
        (118, [_]) => lanes[0].1[0],
        (119, &[x, kind, sign]) => fold(operation(x, kind, sign), lanes[0].1[0], all().skip(1))?,
        (120, [_, kind]) => fold(BITWISE[kind.bits as usize], lanes[0].1[0], all().skip(1))?,
        // The kinds of the sum and the product are their identities.
        (121, &[x, kind, sign]) => {
            fold(operation(x, kind, sign), Number::parse(x.scalar, &kind.bits.to_string())?, lower())?
        }
        (135, [_]) => word(all().map(|x| x.bits).sum()),
        (136, [_]) => word(lower().map(|x| x.bits).sum()),
        _ => bail!("cannot interpret operation {opcode}"),
    };
    Ok(Value::Number(number))
}

fn fold(operation: &str, first: Number, mut rest: impl Iterator<Item = Number>) -> Result<Number> {
    rest.try_fold(first, |total, next| arithmetic::binary(operation, total, next))
}
