//! Makes every exit one that SPIR-V's structured control flow can express.
//!
//! Afterwards an exit does one of these:
//!
//! - returns;
//! - breaks from the region that owns its block, or from the innermost scope, `switch` or loop around it;
//! - continues the innermost loop, from inside any `if`s, scopes and `switch`es;
//! - breaks from the innermost loop's [`continue_scope`], from inside any of those too. For all other exits that scope
//!   does not count, since it is no construct of its own.
//!
//! Needs every break from an `if` to end one of its own arms, as the builder leaves it.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Effect, ExitKind, Function, Op, Pool, RegionId, RegionKind, Value};

pub(super) fn structure(pool: &mut Pool, function: &mut Function) {
    let mut is_continue_scope = SideTable::new(&function.regions, false);
    function.visit_insts(function.body, &mut |value| {
        if let Op::Region(region) = function[value].op
            && let Some(scope) = continue_scope(function, region)
        {
            is_continue_scope[scope] = true;
        }
    });
    hilsa_opt::relay_exits(pool, function, &|function, region, exit| {
        let goes_to_next_iteration = match exit {
            ExitKind::Break(target) => is_continue_scope[target],
            _ => true,
        };
        match function.regions[region].kind {
            RegionKind::If { .. } => true,
            RegionKind::Loop { .. } => false,
            RegionKind::Scope(_) | RegionKind::Switch { .. } => goes_to_next_iteration || is_continue_scope[region],
        }
    });
}

/// The scope in a loop's body whose end can be the loop's continue target. All that follows it is a step without exits
/// of its own, and then the loop's only `continue`, perhaps behind a last test that does nothing but break.
///
/// That spares exits from the loop a flag. A scope that has none is better a construct of its own: drivers turn several
/// ways to a continue target into nested branches, which copy the loop's values at each level.
pub(crate) fn continue_scope(function: &Function, the_loop: RegionId) -> Option<RegionId> {
    let RegionKind::Loop { body, .. } = function.regions[the_loop].kind else { return None };
    // A stage's own operations may end the invocation.
    let may_leave = |op: &Op| matches!(op, Op::Region(_) | Op::Stage(_)) && op.effect() == Effect::Writes;
    let mut backwards = before_repeating(function, the_loop, body)?.iter().rev().map(|&value| function[value].op);
    let Some(Op::Region(last)) = backwards.find(may_leave) else { return None };
    if !matches!(function.regions[last].kind, RegionKind::Scope(_)) {
        return None;
    }
    let (mut continues, mut is_crossed) = (0, false);
    function.visit_blocks(function.regions[last].blocks()[0], &mut |block| {
        is_crossed |= function.blocks[block].exit.kind.target().is_some_and(|target| target < last);
    });
    function.visit_blocks(body, &mut |block| {
        continues += usize::from(function.blocks[block].exit.kind == ExitKind::Continue(the_loop));
    });
    (continues == 1 && is_crossed).then_some(last)
}

/// The instructions of a loop's body without its last test, if the body ends by starting again.
fn before_repeating(function: &Function, the_loop: RegionId, body: BlockId) -> Option<&[Value]> {
    let block = &function.blocks[body];
    let repeats = block.exit.kind == ExitKind::Continue(the_loop);
    if let Some((&last, before)) = block.insts.split_last()
        && let Op::Region(test) = function[last].op
        && let RegionKind::If { then, otherwise } = function.regions[test].kind
    {
        let exits = [then, otherwise].map(|arm| &function.blocks[arm]).map(|arm| (arm.insts.len(), arm.exit.kind));
        let goes_on = if repeats { ExitKind::Break(test) } else { ExitKind::Continue(the_loop) };
        return (exits.contains(&(0, ExitKind::Break(the_loop))) && exits.contains(&(0, goes_on))).then_some(before);
    }
    repeats.then_some(&block.insts)
}
