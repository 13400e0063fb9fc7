//! Chooses the loops to rotate, so that their normal exit leaves from the latch.
//!
//! DXC's loops have that shape, and drivers count on it: to find a trip count, and to tell the exit at which lanes
//! reconverge from a `break` or a `return`.

use hilsa_core::op::RayQueryOp;
use hilsa_ir::{Effect, ExitKind, Function, Op, Pool, RegionId, RegionKind, Value, Values};

/// The most instructions that rotation copies.
const MAX_HEADER_SIZE: usize = 32;

/// For a loop to be rotated, how many instructions of its body lead up to its test and include it.
pub(super) fn header_length(pool: &Pool, function: &Function, region: Value) -> Option<usize> {
    let Op::Region(id) = function[region].op else { return None };
    let RegionKind::Loop { body, .. } = function.regions[id].kind else { return None };
    let insts = &function.blocks[body].insts;
    if is_exit_test(function, id, *insts.last()?) {
        return None;
    }
    let header = &insts[..=insts.iter().take(MAX_HEADER_SIZE).position(|&value| is_exit_test(function, id, value))?];
    let mut budget = MAX_HEADER_SIZE;
    (can_copy(function, header, &mut budget) && test_can_change(pool, function, header)).then_some(header.len())
}

/// A second copy of a test that cannot change would fold away, and leave a loop without an exit.
fn test_can_change(pool: &Pool, function: &Function, header: &[Value]) -> bool {
    let Some((&test, before)) = header.split_last() else { return false };
    let mut changing = Values::new();
    let changes =
        |changing: &Values, value: &Value| changing.contains(value) || matches!(function[*value].op, Op::Merged(_));
    for &value in before {
        if function.effect(pool, value) > Effect::ReadsConstant
            || function.args(value).iter().any(|arg| changes(&changing, arg))
        {
            changing.push(value);
        }
    }
    changes(&changing, &function.args(test)[0])
}

fn is_exit_test(function: &Function, the_loop: RegionId, value: Value) -> bool {
    let Op::Region(id) = function[value].op else { return false };
    let RegionKind::If { then, otherwise } = function.regions[id].kind else { return false };
    [then, otherwise].iter().any(|&arm| function.blocks[arm].exit.kind == ExitKind::Break(the_loop))
}

fn can_copy(function: &Function, insts: &[Value], budget: &mut usize) -> bool {
    insts.iter().all(|&value| {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match function[value].op {
            Op::Region(id) => {
                let region = &function.regions[id];
                !matches!(region.kind, RegionKind::Loop { .. })
                    && region.blocks().iter().map(|&block| &function.blocks[block]).all(|block| {
                        !matches!(block.exit.kind, ExitKind::Continue(_)) && can_copy(function, &block.insts, budget)
                    })
            }
            // A barrier is known by its place, and some stage operations may stand in one place only.
            Op::Barrier(_) | Op::Stage(_) | Op::Local(_) | Op::RayQuery(RayQueryOp::New) => false,
            Op::Native(_, effect) => effect != Effect::Writes,
            _ => true,
        }
    })
}
