//! Makes the graph of basic blocks say where lanes reconverge.
//!
//! DXIL has no merge blocks, so a driver infers them, mostly as post-dominators. An exit that passes a join takes it
//! away as its region's post-dominator. A wave operation, barrier or derivative after it may then run with only some of
//! its lanes, and dxil-spirv may fail to find the join, or mix up the inputs of its phis. So such an exit is relayed
//! through the join.
//!
//! The end of a loop with one way out is no join in the graph, and may be passed unless lanes must meet there, or
//! dxil-spirv needs it: in a `switch`, or if later branches may use the loop's results.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, ExitKind, Function, Op, Pool, Region, RegionKind};

use crate::ops::DxOp;

pub(crate) fn keep_merge_points(pool: &mut Pool, function: &mut Function) {
    // An exit can pass only a region inside its target.
    if function.regions.len() < 2 {
        return;
    }
    let mut survey = Survey { function, regions: SideTable::new(&function.regions, Facts::default()), convergent: 0 };
    survey.block(function.body, Place::default());
    let (regions, total) = (survey.regions, survey.convergent);
    hilsa_opt::relay_exits(pool, function, &|function, id, _| {
        let (region, Facts { breaks, inside, has_later_region }) = (&function.regions[id], regions[id]);
        match region.kind {
            RegionKind::Loop { .. } => {
                let feeds_branches = has_later_region && !region.results.is_empty();
                breaks < 2 && inside.convergent_before_loops == Some(total) && !inside.is_in_switch && !feeds_branches
            }
            // In a loop, dxil-spirv needs that join even if no case breaks.
            RegionKind::Switch { .. } => breaks == 0 && inside.convergent_before_loops.is_none(),
            _ => breaks < 2,
        }
    });
}

#[derive(Clone, Copy, Default)]
struct Facts {
    breaks: u32,
    /// That of its blocks.
    inside: Place,
    /// Whether another region follows it in its block.
    has_later_region: bool,
}

#[derive(Clone, Copy, Default)]
struct Place {
    is_in_switch: bool,
    /// In a loop, how many convergent operations stand before the outermost one.
    convergent_before_loops: Option<u32>,
}

struct Survey<'f> {
    function: &'f Function,
    regions: SideTable<Region, Facts>,
    convergent: u32,
}

impl Survey<'_> {
    fn block(&mut self, id: BlockId, place: Place) {
        let (function, block) = (self.function, &self.function.blocks[id]);
        let mut last_region = None;
        for &value in &block.insts {
            match function[value].op {
                Op::Region(id) => {
                    if let Some(earlier) = last_region.replace(id) {
                        self.regions[earlier].has_later_region = true;
                    }
                    let mut inside = place;
                    match function.regions[id].kind {
                        RegionKind::Loop { .. } => _ = inside.convergent_before_loops.get_or_insert(self.convergent),
                        RegionKind::Switch { .. } => inside.is_in_switch = true,
                        _ => {}
                    }
                    self.regions[id].inside = inside;
                    function.regions[id].blocks().into_iter().for_each(|inner| self.block(inner, inside));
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
