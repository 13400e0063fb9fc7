//! Works on values as lists of their scalars. A long vector stays whole, and counts as one.

use hilsa_core::Scalar;
use hilsa_core::op::CompareOp;
use hilsa_ir::{Builder, ConstId, Op, Pool, Type, TypeId, Value, Values};
use smallvec::smallvec;

use super::call::call;
use crate::ops::DxOp;

/// How many parts a value is taken apart into, or `None` if it stays whole.
pub(super) fn part_count(pool: &Pool, ty: TypeId) -> Option<u32> {
    pool.part_count(ty).filter(|_| !ty.is_long_vector())
}

/// Applies `build` to the operands of each lane. An operand of one scalar serves all lanes.
pub(super) fn each_lane(
    b: &mut Builder,
    operands: &[&[Value]],
    mut build: impl FnMut(&mut Builder, &[Value]) -> Value,
) -> Values {
    let lanes = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
    let (mut args, mut results) = (Values::new(), Values::new());
    for lane in 0..lanes {
        args.clear();
        operands.iter().for_each(|operand| args.push(operand[lane.min(operand.len() - 1)]));
        results.push(build(b, &args));
    }
    results
}

/// The scalars of the candidate that `index` picks. Past the end, that is the first.
pub(super) fn choose(
    b: &mut Builder,
    index: Value,
    count: u32,
    mut candidate: impl FnMut(&mut Builder, u32) -> Values,
) -> Values {
    if let Some(known) = b.as_number(index) {
        return candidate(b, (known.bits() as u32).min(count - 1));
    }
    (1..count).fold(candidate(b, 0), |chosen, position| {
        let (next, is_picked) = (candidate(b, position), equals(b, index, position));
        next.into_iter().zip(chosen).map(|(next, chosen)| b.select(is_picked, next, chosen)).collect()
    })
}

pub(crate) fn equals(b: &mut Builder, value: Value, number: u32) -> Value {
    let number = b.int(b.type_of(value), number.into());
    b.compare(CompareOp::Eq, value, number)
}

pub(super) fn constant_scalars(b: &mut Builder, constant: ConstId) -> Values {
    let ty = b.pool.constant_type(constant);
    let Some(count) = part_count(b.pool, ty) else {
        return smallvec![match ty {
            TypeId::RAY_QUERY => b.undef(TypeId::U32),
            TypeId::HIT => b.at_entry(|b| call(b, DxOp::HitMakeNop, ty, &[])),
            _ => b.constant(constant),
        }];
    };
    let of_part = |index| {
        let part = b.pool.constant_part(constant, index);
        constant_scalars(b, part)
    };
    (0..count).flat_map(of_part).collect()
}

pub(crate) fn scalar_count(pool: &Pool, ty: TypeId) -> usize {
    part_count(pool, ty).map_or(1, |count| scalars_before(pool, ty, count))
}

/// How many scalars the first `parts` parts of a composite have.
pub(crate) fn scalars_before(pool: &Pool, ty: TypeId, parts: u32) -> usize {
    match pool.ty(ty) {
        Type::Struct(_) => (0..parts).map(|field| scalar_count(pool, pool.part(ty, field))).sum(),
        _ => parts as usize * scalar_count(pool, pool.part(ty, 0)),
    }
}

/// An operation that only moves scalars about. The types are those of its first operand and of its result.
pub(super) fn rearrange(b: &mut Builder, op: Op, (whole, result): (TypeId, TypeId), operands: &[&[Value]]) -> Values {
    let part = |index| {
        let start = scalars_before(b.pool, whole, index);
        start..start + scalar_count(b.pool, b.pool.part(whole, index))
    };
    match op {
        // One lane at a run-time index is replaced without memory.
        Op::InsertDynamic if whole.is_long_vector() => {
            let (index, lanes) = (b.convert(operands[2][0], Scalar::U32), whole.lanes());
            let positions: Values = (0..lanes).map(|lane| b.u32(lane.into())).collect();
            let (positions, wanted, new) =
                (b.vector(&positions), b.splat(index, lanes), b.splat(operands[1][0], lanes));
            let is_picked = b.compare(CompareOp::Eq, positions, wanted);
            smallvec![b.select(is_picked, new, operands[0][0])]
        }
        Op::Construct if result.is_long_vector() => smallvec![b.construct(result, &concatenate(operands))],
        Op::Extract(_) | Op::Insert(_) | Op::ExtractDynamic if whole.is_long_vector() => {
            smallvec![b.emit(op, result, &concatenate(operands))]
        }
        Op::Extract(lane) if whole.is_vector() => smallvec![operands[0][lane as usize]],
        Op::Extract(index) => Values::from_slice(&operands[0][part(index)]),
        Op::Insert(index) => {
            let mut all = Values::from_slice(operands[0]);
            all[part(index)].copy_from_slice(operands[1]);
            all
        }
        Op::Shuffle(picks) => {
            let (first, last) = (&operands[0], &operands[operands.len() - 1]);
            let pick = |lane: usize| first.get(lane).copied().unwrap_or_else(|| last[lane - first.len()]);
            picks[..result.lanes().into()].iter().map(|&lane| pick(lane.into())).collect()
        }
        Op::ExtractDynamic => {
            choose(b, operands[1][0], whole.lanes().into(), |_, lane| smallvec![operands[0][lane as usize]])
        }
        Op::InsertDynamic => {
            let replace = |(lane, &kept)| {
                let is_picked = equals(b, operands[2][0], lane);
                b.select(is_picked, operands[1][0], kept)
            };
            (0..).zip(operands[0]).map(replace).collect()
        }
        _ => concatenate(operands),
    }
}

pub(super) fn concatenate(lists: &[&[Value]]) -> Values {
    let mut all = Values::new();
    lists.iter().copied().flatten().for_each(|&value| all.push(value));
    all
}
