//! Removes what cannot affect the outside: instructions, results, loop parameters and whole regions.
//!
//! Everything is dead until something live needs it, so a loop that only feeds itself goes too, unless it never
//! ends. A store to a local is live only if the variable is read.

mod observed;
mod redundant;

use hilsa_core::SideTable;
use hilsa_ir::debug::Detail;
use hilsa_ir::{
    Block, BlockId, Effect, ExitKind, Function, Inst, Op, Pool, RegionId, RegionKind, Space, Value, Values,
};
use rustc_hash::FxHashMap;

use crate::outline::{Outline, RegionOutline};

pub(crate) struct Outcome {
    /// Whether a merged value turned out to be a plain one, so that its users may now fold.
    pub(crate) exposed_folds: bool,
}

pub(crate) fn remove(pool: &Pool, function: &mut Function) -> Outcome {
    let (outline, effects) = survey(function);
    let exposed_folds = redundant::replace_merged_values(pool, function, &outline);
    sweep(pool, function, &outline, &effects, &[Space::Local]);
    Outcome { exposed_folds }
}

/// Also removes stores to group-shared variables that the function never reads, as DXC does for SPIR-V. This decides
/// which resources count as used.
pub(crate) fn remove_unread_shared_memory(pool: &Pool, function: &mut Function) {
    if pool.globals.values().iter().any(|global| global.space == Space::Shared) {
        let (outline, effects) = survey(function);
        sweep(pool, function, &outline, &effects, &[Space::Local, Space::Shared]);
    }
}

fn survey(function: &Function) -> (Outline, Vec<Value>) {
    let mut effects = Vec::with_capacity(function.insts.len() / 4);
    (Outline::listing_effects(function, &mut |value| effects.push(value)), effects)
}

struct Marker<'a> {
    function: &'a Function,
    outline: &'a Outline,
    is_live: SideTable<Inst, bool>,
    /// The blocks whose region has been kept.
    is_entered: SideTable<Block, bool>,
    /// Values are gone through from the last, since most operands are earlier. Those from here on have been.
    frontier: Value,
    /// Those that have been found live behind the frontier.
    pending: Vec<Value>,
    /// The stores to each variable that nothing has been seen to read yet.
    unread_stores: FxHashMap<Value, Values>,
}

fn sweep(pool: &Pool, function: &mut Function, outline: &Outline, effects: &[Value], private_spaces: &[Space]) {
    let is_live = SideTable::new(&function.insts, false);
    let (is_entered, frontier) = (SideTable::new(&function.blocks, false), function.insts.next_id());
    let (pending, unread_stores) = Default::default();
    let mut marker = Marker { function, outline, is_live, is_entered, frontier, pending, unread_stores };
    marker.mark_effects(pool, effects, private_spaces);
    for value in function.insts.ids().rev() {
        marker.frontier = value;
        let mut next = marker.is_live[value].then_some(value);
        while let Some(value) = next {
            marker.mark_needs(value);
            next = marker.pending.pop();
        }
    }
    if pool.debug.detail == Detail::Complete {
        marker.keep_observed(pool);
    }
    let is_live = marker.is_live;
    for &block in &outline.blocks {
        function.blocks[block].insts.retain(|&value| is_live[value]);
    }
    for region in function.regions.ids() {
        if let Some(inst) = outline.regions[region].inst.filter(|&inst| is_live[inst]) {
            trim_region(function, (region, inst), &outline.regions[region], &is_live);
        }
    }
}

impl Marker<'_> {
    #[inline(always)]
    fn mark(&mut self, value: Value) {
        let was_live = std::mem::replace(&mut self.is_live[value], true);
        if value >= self.frontier && !was_live {
            self.pending.push(value);
        }
    }

    /// Keeps the region around a block, and so those around that.
    #[inline(always)]
    fn mark_owner(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.is_entered[block], true)
            && let Some(inst) = self.outline.owners[block].and_then(|region| self.outline.regions[region].inst)
        {
            self.mark(inst);
        }
    }

    /// A block without an exit counts on its last region never ending.
    fn mark_endless(&mut self, block: BlockId) {
        let block = &self.function.blocks[block];
        if let (ExitKind::Unreachable, Some(&last)) = (block.exit.kind, block.insts.last()) {
            self.mark(last);
        }
    }

    fn mark_effects(&mut self, pool: &Pool, effects: &[Value], private_spaces: &[Space]) {
        let function = self.function;
        self.mark_endless(function.body);
        for &value in effects {
            match function[value].op {
                Op::Region(id) if self.outline.regions[id].breaks.is_empty() && function.is_endless(id) => {
                    self.mark(value);
                }
                Op::Region(_) | Op::Statement => {}
                Op::Store => {
                    let root = function.pointer_root(function.args(value)[0]);
                    let is_variable = matches!(function[root].op, Op::Local(_) | Op::Global(_));
                    if is_variable && private_spaces.contains(&pool.pointee(function[root].ty).0) {
                        self.unread_stores.entry(root).or_default().push(value);
                    } else {
                        self.mark(value);
                    }
                }
                // `Precise` speaks of its operand's other users too.
                _ => self.mark(value),
            }
        }
        for &block in &self.outline.blocks {
            let exit = &function.blocks[block].exit;
            if exit.kind == ExitKind::Return {
                exit.values.iter().for_each(|&value| self.mark(value));
                self.mark_owner(block);
            }
        }
    }

    #[inline(always)]
    fn mark_needs(&mut self, value: Value) {
        let (function, outline) = (self.function, self.outline);
        let Some(block) = outline.defining_blocks[value] else { return };
        self.mark_owner(block);
        match function[value].op {
            Op::Merged(region) => {
                outline.inputs(function, value).for_each(|input| self.mark(input));
                outline.regions[region].inst.into_iter().for_each(|inst| self.mark(inst));
            }
            Op::Region(id) => {
                let region = &outline.regions[id];
                region.breaks.iter().chain(&region.continues).for_each(|&block| self.mark_owner(block));
                function.regions[id].blocks().into_iter().for_each(|block| self.mark_endless(block));
                if !matches!(function.regions[id].kind, RegionKind::Loop { .. }) {
                    function.args(value).iter().for_each(|&arg| self.mark(arg));
                }
            }
            op => {
                let may_read =
                    op.effect() != Effect::Pure && !matches!(op, Op::Store) && !self.unread_stores.is_empty();
                for &arg in function.args(value) {
                    self.mark(arg);
                    if may_read && function[arg].ty.numeric().is_none() {
                        self.mark_stores_to(function.pointer_root(arg));
                    }
                }
            }
        }
    }

    fn mark_stores_to(&mut self, root: Value) {
        if matches!(self.function[root].op, Op::Local(_) | Op::Global(_)) {
            self.unread_stores.remove(&root).into_iter().flatten().for_each(|store| self.mark(store));
        }
    }
}

/// Drops a live region's dead results and parameters, and the values that were given for them.
fn trim_region(
    function: &mut Function,
    (id, inst): (RegionId, Value),
    outline: &RegionOutline,
    is_live: &SideTable<Inst, bool>,
) {
    let kept = |slots: &[Value], values: &[Value]| -> Values {
        slots.iter().zip(values).filter(|&(&slot, _)| is_live[slot]).map(|(_, &value)| value).collect()
    };
    let region = &mut function.regions[id];
    if !matches!(region.kind, RegionKind::Loop { .. }) && region.results.iter().all(|&result| is_live[result]) {
        return;
    }
    let (results, params) = (region.results.clone(), Values::from_slice(region.params()));
    for (slots, exits) in [(&results, &outline.breaks), (&params, &outline.continues)] {
        if slots.iter().any(|&slot| !is_live[slot]) {
            for &block in exits {
                function.blocks[block].exit.values = kept(slots, &function.blocks[block].exit.values);
            }
        }
    }
    region.results = kept(&results, &results);
    if let RegionKind::Loop { params: live_params, body } = &mut region.kind {
        *live_params = kept(&params, &params);
        if outline.continues.is_empty() && live_params.is_empty() {
            region.kind = RegionKind::Scope(*body);
        }
        function.set_args(inst, &kept(&params, function.args(inst)));
    }
}
