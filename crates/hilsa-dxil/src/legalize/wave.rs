//! Operations across a wave or a quad, one component at a time.

use hilsa_core::Scalar;
use hilsa_core::op::{BinaryOp, Reduction, WaveOp};
use hilsa_ir::{Builder, TypeId, Value, Values};
use smallvec::smallvec;

use super::Legalizer;
use super::call::{Args, call, call_for_fields};
use crate::ops::DxOp;

/// The first shader model with a vote across a quad.
const QUAD_VOTE_MODEL: u8 = 7;

impl Legalizer<'_, '_> {
    pub(super) fn wave(&self, b: &mut Builder, op: WaveOp, operands: &[&[Value]]) -> Values {
        let all: Args = operands.iter().copied().flatten().copied().collect();
        let mut once = |op, ty| smallvec![call(b, op, ty, &all)];
        match op {
            WaveOp::IsFirstLane => once(DxOp::WaveIsFirstLane, TypeId::BOOL),
            WaveOp::LaneIndex => once(DxOp::WaveGetLaneIndex, TypeId::U32),
            WaveOp::LaneCount => once(DxOp::WaveGetLaneCount, TypeId::U32),
            WaveOp::AnyTrue => once(DxOp::WaveAnyTrue, TypeId::BOOL),
            WaveOp::AllTrue => once(DxOp::WaveAllTrue, TypeId::BOOL),
            WaveOp::Active(Reduction::CountBits) => once(DxOp::WaveAllBitCount, TypeId::U32),
            WaveOp::Prefix(Reduction::CountBits) => once(DxOp::WavePrefixBitCount, TypeId::U32),
            WaveOp::MultiPrefix(Reduction::CountBits) => once(DxOp::WaveMultiPrefixBitCount, TypeId::U32),
            WaveOp::Ballot => call_for_fields(b, DxOp::WaveActiveBallot, (Scalar::U32, 4), &all),
            WaveOp::AllEqual => all
                .iter()
                .map(|&x| call(b, DxOp::WaveActiveAllEqual, b.type_of(x).with_component(Scalar::Bool), &[x]))
                .collect(),
            WaveOp::Match => all.iter().fold(smallvec![b.u32(u32::MAX); 4], |agreeing, &x| {
                let x = as_number(b, x);
                let mask = call_for_fields(b, DxOp::WaveMatch, (Scalar::U32, 4), &[x]);
                agreeing.into_iter().zip(mask).map(|(old, new)| b.binary(BinaryOp::And, old, new)).collect()
            }),
            WaveOp::QuadAny | WaveOp::QuadAll => smallvec![self.quad_vote(b, all[0], op == WaveOp::QuadAll)],
            _ => operands[0].iter().map(|&x| exchange(b, op, x, &all[operands[0].len()..])).collect(),
        }
    }

    fn quad_vote(&self, b: &mut Builder, condition: Value, needs_all: bool) -> Value {
        if self.model() >= QUAD_VOTE_MODEL {
            let kind = b.u32(needs_all.into());
            return call(b, DxOp::QuadVote, TypeId::BOOL, &[condition, kind]);
        }
        [WaveOp::QuadAcrossX, WaveOp::QuadAcrossY, WaveOp::QuadAcrossDiagonal].into_iter().fold(
            condition,
            |vote, across| {
                let other = exchange(b, across, condition, &[]);
                b.binary(if needs_all { BinaryOp::And } else { BinaryOp::Or }, vote, other)
            },
        )
    }
}

/// Few of the operations take Booleans.
fn as_number(b: &mut Builder, x: Value) -> Value {
    if b.type_of(x).component() == Scalar::Bool { b.convert(x, Scalar::U32) } else { x }
}

/// An operation that gives a value of the type of `x`. `rest` is a lane or a mask.
fn exchange(b: &mut Builder, op: WaveOp, x: Value, rest: &[Value]) -> Value {
    use Reduction::*;
    let scalar = b.type_of(x).component();
    let unsigned = u32::from(!scalar.is_signed() && !scalar.is_float());
    let (op, modes): (_, &[u32]) = match op {
        WaveOp::ReadLaneAt => (DxOp::WaveReadLaneAt, &[]),
        WaveOp::ReadLaneFirst => (DxOp::WaveReadLaneFirst, &[]),
        WaveOp::QuadReadLaneAt => (DxOp::QuadReadLaneAt, &[]),
        WaveOp::QuadAcrossX => (DxOp::QuadOp, &[0]),
        WaveOp::QuadAcrossY => (DxOp::QuadOp, &[1]),
        WaveOp::QuadAcrossDiagonal => (DxOp::QuadOp, &[2]),
        WaveOp::Active(how @ (And | Or | Xor)) => (DxOp::WaveActiveBit, &[how as u32 - And as u32]),
        WaveOp::Active(how) => (DxOp::WaveActiveOp, &[how as u32, unsigned]),
        WaveOp::Prefix(how) => (DxOp::WavePrefixOp, &[how as u32, unsigned]),
        WaveOp::MultiPrefix(how) => {
            let code = [Sum, And, Or, Xor, Product].iter().position(|&known| known == how);
            (DxOp::WaveMultiPrefixOp, &[code.expect("a reduction that has a prefix form") as u32, unsigned])
        }
        other => unreachable!("{other:?} does not give its operand's type"),
    };
    let takes_booleans = modes.is_empty();
    let mut args: Args = smallvec![if takes_booleans { x } else { as_number(b, x) }];
    args.extend(rest.iter().map(|&word| b.convert(word, Scalar::U32)));
    args.extend(modes.iter().map(|&mode| b.u32(mode)));
    let result = call(b, op, b.type_of(args[0]), &args);
    b.convert(result, scalar)
}
