//! Makes the graph of basic blocks say where lanes reconverge.
//!
//! DXIL has no merge blocks, so a driver infers them, mostly as post-dominators. An exit that passes the end of a
//! region takes that end away as the region's post-dominator, and a wave operation, barrier or derivative after it may
//! then run with only some of its lanes. Where one follows, the exit is relayed through the region's end instead.
//!
//! So is every exit that passes the join of a `switch`, of a loop in one, or of a loop with several breaks, since
//! dxil-spirv often fails to find that join otherwise. Nor may one pass a loop whose results are used among later
//! branches: dxil-spirv would credit a phi's input to the loop, and let another input on the way replace it. Nor may
//! one go on with a loop past a join that only leads out of it, which would be a second join of that loop's exits.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, ExitKind, Function, Op, Pool, Region, RegionId, RegionKind};

use crate::ops::DxOp;

pub(crate) fn keep_merge_points(pool: &mut Pool, function: &mut Function) {
    let mut survey = Survey { function, regions: SideTable::new(&function.regions, Facts::default()), convergent: 0 };
    survey.block(function.body, None, None, false);
    let (regions, total) = (survey.regions, survey.convergent);
    if total == 0 && !function.may_have_loop() && !function.regions.values().iter().any(is_switch) {
        return;
    }
    hilsa_opt::relay_exits(pool, function, &|function, region, exit| {
        let facts = regions[region];
        match facts.convergent_before_loops {
            // Lanes leave a loop at different times, so even a lone way out is a merge.
            Some(before) => {
                let feeds_branches = facts.has_later_region && !function.regions[region].results.is_empty();
                before == total && !facts.is_in_switch && facts.breaks < 2 && !feeds_branches
            }
            // In a loop, dxil-spirv needs that join even if no case breaks.
            None if is_switch(&function.regions[region]) => facts.breaks == 0 && facts.innermost_loop.is_none(),
            None if facts.breaks < 2 => true,
            None if facts.leads_out_of_loop && !leaves_loop(&regions, facts.innermost_loop, exit) => false,
            None => exit.target().is_some_and(|target| regions[target].convergent == facts.convergent),
        }
    });
}

fn is_switch(region: &Region) -> bool {
    matches!(region.kind, RegionKind::Switch { .. })
}

/// Whether `the_loop` does not go round again after an exit in it.
fn leaves_loop(regions: &SideTable<Region, Facts>, the_loop: Option<RegionId>, exit: ExitKind) -> bool {
    // A region's id is above those of the regions around it.
    the_loop.is_some_and(|the_loop| match exit {
        ExitKind::Break(target) => target <= the_loop || regions[target].leads_out_of_loop,
        ExitKind::Continue(target) => target < the_loop,
        ExitKind::Return => true,
        ExitKind::Unreachable => false,
    })
}

#[derive(Clone, Copy, Default)]
struct Facts {
    breaks: u32,
    is_in_switch: bool,
    innermost_loop: Option<RegionId>,
    /// Whether its block ends by leaving that loop.
    leads_out_of_loop: bool,
    /// Whether another region follows it in its block.
    has_later_region: bool,
    /// How many convergent operations stand before the region's end.
    convergent: u32,
    /// For a loop, how many stand before it and all loops around it.
    convergent_before_loops: Option<u32>,
}

struct Survey<'f> {
    function: &'f Function,
    regions: SideTable<Region, Facts>,
    convergent: u32,
}

impl Survey<'_> {
    fn block(&mut self, id: BlockId, innermost_loop: Option<RegionId>, before_loops: Option<u32>, is_in_switch: bool) {
        let (function, block) = (self.function, &self.function.blocks[id]);
        let mut last_region = None;
        for &value in &block.insts {
            match function[value].op {
                Op::Region(id) => {
                    if let Some(earlier) = last_region.replace(id) {
                        self.regions[earlier].has_later_region = true;
                    }
                    let is_loop = matches!(function.regions[id].kind, RegionKind::Loop { .. });
                    let before_loops = before_loops.or(is_loop.then_some(self.convergent));
                    let is_in_switch = is_in_switch || is_switch(&function.regions[id]);
                    self.regions[id].innermost_loop = innermost_loop;
                    self.regions[id].leads_out_of_loop = leaves_loop(&self.regions, innermost_loop, block.exit.kind);
                    for inner in function.regions[id].blocks() {
                        self.block(inner, if is_loop { Some(id) } else { innermost_loop }, before_loops, is_in_switch);
                    }
                    self.regions[id].is_in_switch = is_in_switch;
                    self.regions[id].convergent = self.convergent;
                    self.regions[id].convergent_before_loops = before_loops.filter(|_| is_loop);
                }
                Op::Native(..) => {
                    self.convergent += u32::from(DxOp::of(function, value).is_some_and(DxOp::is_convergent))
                }
                _ => {}
            }
        }
        if let ExitKind::Break(region) = block.exit.kind {
            self.regions[region].breaks += 1;
        }
    }
}
