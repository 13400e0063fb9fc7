//! Which scalars of an operation's result come from unwritten ones.

use hilsa_core::op::MathOp;
use hilsa_ir::{Inst, Op, Pool, TypeId};

use super::gaps::{Gap, Gaps, part_scalars};

pub(super) fn result(pool: &Pool, inst: &Inst, operands: &[(Gaps, TypeId)]) -> Gaps {
    let (first, first_type) = &operands[0];
    match inst.op {
        op if op.is_marker() => first.clone(),
        Op::Extract(index) => first.slice(part_scalars(pool, *first_type, index)),
        Op::Insert(index) => first.with(part_scalars(pool, inst.ty, index), &operands[1].0),
        Op::Construct => joined(pool, operands),
        Op::Shuffle(lanes) => {
            let (all, mut chosen) = (joined(pool, operands), Gaps::default());
            for (to, from) in (0..pool.scalar_count(inst.ty)).zip(lanes.map(u32::from)) {
                chosen.append(&all.slice(from..from + 1), to);
            }
            chosen
        }
        // These may pass over what is unwritten.
        Op::InsertDynamic | Op::ExtractDynamic | Op::Wave(_) => Gaps::default(),
        Op::Select => computed(pool, inst, &operands[..1]),
        _ => computed(pool, inst, operands),
    }
}

fn joined(pool: &Pool, parts: &[(Gaps, TypeId)]) -> Gaps {
    let (mut whole, mut start) = (Gaps::default(), 0u32);
    for (gaps, ty) in parts {
        whole.append(gaps, start);
        start = start.saturating_add(pool.scalar_count(*ty));
    }
    whole
}

fn computed(pool: &Pool, inst: &Inst, operands: &[(Gaps, TypeId)]) -> Gaps {
    let spoiled = |gap: Gap, scalars| Gap { scalars, computed_at: gap.computed_at.or(Some(inst.location.span)), ..gap };
    let has_same_lanes = |ty: TypeId| ty.is_vector() && inst.ty.is_vector() && ty.lanes() == inst.ty.lanes();
    let mixes_lanes = matches!(inst.op, Op::Math(MathOp::Normalize | MathOp::Cross) | Op::Texture(..));
    let (all, mut result) = (0..pool.scalar_count(inst.ty), Gaps::default());
    if !mixes_lanes && operands.iter().all(|operand| has_same_lanes(operand.1)) {
        for lane in all.map(|lane| lane..lane + 1) {
            if let Some(gap) = operands.iter().find_map(|operand| operand.0.slice(lane.clone()).first()) {
                result.push(spoiled(gap, lane));
            }
        }
    } else if let Some(gap) = operands.iter().find_map(|operand| operand.0.first()) {
        result = Gaps::whole(spoiled(gap, all));
    }
    result
}
