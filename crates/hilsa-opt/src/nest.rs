//! Turns early exits from a scope into `else` branches, so that the scope can go and the `if` may become a select.
//!
//! ```text
//! %r = scope @0 {                          %r = scope @0 {
//!   if @1 %c { break @0 %a }                 %s = if @1 %c { break @1 %a }
//!   ...                             =>       else { ...; break @1 %b }
//!   break @0 %b                              break @0 %s
//! }                                        }
//! ```
//!
//! Nothing is copied, so this works only where each branching with an early exit has at most one way on.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Exit, ExitKind, Function, Op, Region, RegionId, RegionKind, Values};

use crate::outline::Outline;

/// A scope with more exits stays flat, since each one would add a level of nesting.
const MAX_EXITS: usize = 12;

/// Returns whether anything changed. The emptied scopes are left for the builder to dissolve.
pub(crate) fn nest_early_exits(function: &mut Function) -> bool {
    if !function.regions.values().iter().any(|region| matches!(region.kind, RegionKind::Scope(_))) {
        return false;
    }
    let outline = Outline::new(function);
    let mut leads_out_of = SideTable::new(&function.regions, None);
    let mut has_changed = false;
    // A region's id is above those of the regions around it, so inner scopes go first.
    for scope in function.regions.ids().rev() {
        let RegionKind::Scope(body) = function.regions[scope].kind else { continue };
        let exits = &outline.regions[scope].breaks;
        if exits.is_empty() || exits.len() > MAX_EXITS {
            continue;
        }
        // Nesting an inner scope has made the outline stale inside it, but an exit through that scope fails here anyway.
        let ways_out: Vec<_> = exits.iter().flat_map(|&block| regions_between(&outline, block, scope)).collect();
        if ways_out.iter().all(|&region| has_one_way_on(function, &outline, region)) {
            ways_out.iter().for_each(|&region| leads_out_of[region] = Some(scope));
            Nester { function, outline: &outline, leads_out_of: &leads_out_of, scope }.nest(body);
            has_changed = true;
        }
    }
    has_changed
}

/// The regions that an exit from `block` leaves before it leaves `scope`.
fn regions_between(outline: &Outline, block: BlockId, scope: RegionId) -> impl Iterator<Item = RegionId> {
    let outer = |&region: &RegionId| outline.owners[outline.defining_blocks[outline.regions[region].inst?]?];
    std::iter::successors(outline.owners[block], outer).take_while(move |&region| region != scope)
}

/// Whether a region is an `if` or `switch` without results, of whose arms at most one runs on past it.
fn has_one_way_on(function: &Function, outline: &Outline, id: RegionId) -> bool {
    let (region, breaks) = (&function.regions[id], &outline.regions[id].breaks);
    matches!(region.kind, RegionKind::If { .. } | RegionKind::Switch { .. })
        && region.results.is_empty()
        && breaks.len() <= 1
        && breaks.iter().all(|&arm| outline.owners[arm] == Some(id))
}

struct Nester<'a> {
    function: &'a mut Function,
    outline: &'a Outline,
    leads_out_of: &'a SideTable<Region, Option<RegionId>>,
    scope: RegionId,
}

impl Nester<'_> {
    /// Afterwards the only break from the scope in or under `block` is, at most, its own exit.
    fn nest(&mut self, block: BlockId) {
        let Some((position, region)) = self.first_way_out(block) else { return };
        let rest = self.function.blocks[block].insts.split_off(position + 1);
        let exit = std::mem::take(&mut self.function.blocks[block].exit);
        if let Some(&arm) = self.outline.regions[region].breaks.first() {
            self.function.blocks[arm].insts.extend(rest);
            self.function.blocks[arm].exit = exit;
        }
        for arm in self.function.regions[region].blocks() {
            self.nest(arm);
            let exit = &mut self.function.blocks[arm].exit;
            if exit.kind == ExitKind::Break(self.scope) {
                exit.kind = ExitKind::Break(region);
            }
        }
        let results: Values = self.function.regions[self.scope].results.clone();
        let values: Values = results.into_iter().map(|result| self.function.result_like(result, region)).collect();
        self.function.regions[region].results = values.clone();
        self.function.blocks[block].exit = Exit { kind: ExitKind::Break(self.scope), values };
    }

    fn first_way_out(&self, block: BlockId) -> Option<(usize, RegionId)> {
        self.function.blocks[block].insts.iter().enumerate().find_map(|(position, &value)| {
            match self.function[value].op {
                Op::Region(region) if self.leads_out_of[region] == Some(self.scope) => Some((position, region)),
                _ => None,
            }
        })
    }
}
