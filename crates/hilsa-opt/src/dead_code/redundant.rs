//! Replaces results and loop parameters that can only ever be one value.
//!
//! The builder cannot see that a loop passes a parameter back unchanged, since it closes the loop after using the
//! parameter. Here each merged value is assumed to be trivial until its inputs differ, which also finds cycles through
//! nested regions (Simpson's optimistic numbering, on merged values alone).

use std::ops::Range;

use hilsa_core::SideTable;
use hilsa_ir::{Block, Function, Inst, Op, Pool, Value};

use crate::outline::{Outline, Slot};

/// Each sweep settles one more level of loops. Past this many, nothing is replaced.
const MAX_SWEEPS: usize = 32;

/// Returns whether a replacement may let something fold.
pub(super) fn replace_merged_values(pool: &Pool, function: &mut Function, outline: &Outline) -> bool {
    if outline.merged.is_empty() {
        return false;
    }
    let Some(leaders) = find_leaders(pool, function, outline) else { return false };
    if outline.merged.iter().all(|slot| leaders[slot.value] == Some(slot.value)) {
        return false;
    }
    let mut has_replaced = false;
    let mut replace = |value: &mut Value| {
        let leader = leaders[*value].unwrap_or(*value);
        has_replaced |= std::mem::replace(value, leader) != leader;
    };
    for &block in &outline.blocks {
        for position in 0..function.blocks[block].insts.len() {
            function.args_mut(function.blocks[block].insts[position]).iter_mut().for_each(&mut replace);
        }
        function.blocks[block].exit.values.iter_mut().for_each(&mut replace);
    }
    function.history.replace_values(|value| leaders[value].unwrap_or(value));
    has_replaced
}

/// For each merged value, the value that it always equals: itself if there is no other.
fn find_leaders(pool: &Pool, function: &Function, outline: &Outline) -> Option<SideTable<Inst, Option<Value>>> {
    let extents = block_extents(function, outline);
    // Visible at a merged value's block, and so defined before it, since it flows into it.
    let is_visible_at =
        |value: Value, user: Value| match (outline.defining_blocks[value], outline.defining_blocks[user]) {
            (Some(outer), Some(inner)) => {
                let is_in_own_loop = outer == inner && outline.owners[inner].map(Op::Merged) == Some(function[user].op);
                extents[outer].contains(&extents[inner].start) && !is_in_own_loop
            }
            _ => true,
        };
    let mut leaders = SideTable::new(&function.insts, None);
    for _ in 0..MAX_SWEEPS {
        let mut has_changed = false;
        for &slot @ Slot { value, .. } in &outline.merged {
            let leader_of =
                |input: Value| if matches!(function[input].op, Op::Merged(_)) { leaders[input] } else { Some(input) };
            let inputs =
                || outline.inputs_of_slot(function, slot).filter_map(leader_of).filter(|&input| input != value);
            let mut defined = inputs().filter(|&input| !function.is_undef(pool, input));
            let only = defined.next().or_else(|| inputs().next());
            let leader =
                only.filter(|&only| defined.all(|input| input == only) && is_visible_at(only, value)).unwrap_or(value);
            has_changed |= leaders[value].replace(leader) != Some(leader);
        }
        // Only a loop's parameter has inputs that come later.
        if !has_changed || !function.may_have_loop() {
            return Some(leaders);
        }
    }
    None
}

/// For each block, the positions in `outline.blocks` of itself and the blocks inside it.
fn block_extents(function: &Function, outline: &Outline) -> SideTable<Block, Range<usize>> {
    let mut extents = SideTable::new(&function.blocks, 0..0);
    for (position, &block) in outline.blocks.iter().enumerate().rev() {
        extents[block] = position..extents[block].end.max(position + 1);
        let parent = outline.owners[block].and_then(|region| outline.defining_blocks[outline.regions[region].inst?]);
        if let Some(parent) = parent {
            extents[parent].end = extents[parent].end.max(extents[block].end);
        }
    }
    extents
}
