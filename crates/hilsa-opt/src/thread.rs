//! Threads jumps: an `if` on what the `if` before it yields moves into the one arm that leaves the answer open.
//!
//! ```text
//! %c = if @0 %a { ...; break @0 %b }          if @0 %a {
//!      else { break @0 false }          =>      ...
//! if %c { ... }                                 if %b { ... }
//!                                             }
//! ```
//!
//! This is what `if (a && b)` becomes when `b` reads memory. It saves a mask of lanes, and shows a loop's exits apart.
//! No code is copied, so the lanes that run an instruction together stay the same.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Exit, ExitKind, Function, Inst, Op, Pool, RegionId, RegionKind, TypeId, Value, Values};

pub(crate) fn thread_jumps(pool: &Pool, function: &mut Function) {
    if !function.regions.ids().any(|id| yielded_condition(function, id).is_some()) {
        return;
    }
    let mut uses = SideTable::new(&function.insts, 0);
    function.visit_blocks(function.body, &mut |id| {
        let block = &function.blocks[id];
        let operands = block.insts.iter().flat_map(|&value| function.args(value));
        operands.chain(&block.exit.values).for_each(|&operand| uses[operand] += 1);
    });
    let body = function.body;
    Threader { pool, function, uses }.block(body, 0);
}

/// Each test that moves adds a level of nesting, and a long chain of `&&` must not add one for each operand.
const MAX_ADDED_DEPTH: u32 = 8;

/// The arms of an `if` whose only result is a condition, and that result.
fn yielded_condition(function: &Function, id: RegionId) -> Option<([BlockId; 2], Value)> {
    let region = &function.regions[id];
    let (&RegionKind::If { then, otherwise }, &[result]) = (&region.kind, &region.results[..]) else { return None };
    (function[result].ty == TypeId::BOOL).then_some(([then, otherwise], result))
}

struct Threader<'a> {
    pool: &'a Pool,
    function: &'a mut Function,
    uses: SideTable<Inst, u32>,
}

impl Threader<'_> {
    /// Goes backward, so that a chain of tests nests from the inside out.
    fn block(&mut self, id: BlockId, added_depth: u32) {
        let mut earlier = std::mem::take(&mut self.function.blocks[id].insts);
        let mut kept = Vec::with_capacity(earlier.len());
        while let Some(mut value) = earlier.pop() {
            let mut depth = added_depth;
            while depth < MAX_ADDED_DEPTH
                && let Some(&before) = earlier.last()
                && self.thread(before, value).is_some()
            {
                (value, depth) = (before, depth + 1);
                earlier.pop();
            }
            if let Op::Region(region) = self.function[value].op {
                self.function.regions[region].blocks().into_iter().for_each(|inner| self.block(inner, depth));
            }
            kept.push(value);
        }
        kept.reverse();
        self.function.blocks[id].insts = kept;
    }

    /// Moves `second` into `first`, if they have the shape for it.
    fn thread(&mut self, first: Value, second: Value) -> Option<()> {
        let function = &mut *self.function;
        let (Op::Region(outer), Op::Region(inner)) = (function[first].op, function[second].op) else { return None };
        let (arms, condition) = yielded_condition(function, outer)?;
        let RegionKind::If { then, otherwise } = function.regions[inner].kind else { return None };
        if function.args(second) != [condition] || self.uses[condition] != 1 {
            return None;
        }
        let answer = |arm: BlockId| function.number(self.pool, *function.blocks[arm].exit.values.first()?);
        let (decided, open) = if answer(arms[0]).is_some() { (arms[0], arms[1]) } else { (arms[1], arms[0]) };
        let skipped = &function.blocks[if answer(decided)?.bits() != 0 { then } else { otherwise }];
        if !skipped.insts.is_empty() || answer(open).is_some() || !only_arms_leave(function, outer, arms) {
            return None;
        }

        let Exit { kind, values } = skipped.exit.clone();
        let kind = if kind == ExitKind::Break(inner) { ExitKind::Break(outer) } else { kind };
        function.blocks[decided].exit = Exit { kind, values };
        function.args_mut(second)[0] = function.blocks[open].exit.values[0];
        let results = std::mem::take(&mut function.regions[inner].results);
        let values: Values = results.iter().map(|&result| function.result_like(result, inner)).collect();
        results.iter().for_each(|&result| function.insts[result].op = Op::Merged(outer));
        (function.regions[outer].results, function.regions[inner].results) = (results, values.clone());
        function.blocks[open].insts.push(second);
        function.blocks[open].exit = Exit { kind: ExitKind::Break(outer), values };
        Some(())
    }
}

/// Whether both arms run on past their `if`, and nothing deeper in them does.
fn only_arms_leave(function: &Function, id: RegionId, arms: [BlockId; 2]) -> bool {
    let leaves = |block: BlockId| function.blocks[block].exit.kind == ExitKind::Break(id);
    let mut breaks = 0;
    arms.into_iter().for_each(|arm| function.visit_blocks(arm, &mut |block| breaks += u32::from(leaves(block))));
    breaks == 2 && arms.into_iter().all(leaves)
}
