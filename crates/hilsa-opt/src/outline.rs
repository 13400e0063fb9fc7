//! The tree of a function seen from below: what holds each block and value, and which exits name each region.

use hilsa_core::SideTable;
use hilsa_ir::{Block, BlockId, ExitKind, Function, Inst, Op, Region, RegionId, Value};
use smallvec::SmallVec;

pub(crate) struct Outline {
    /// Every block, each before those inside it.
    pub(crate) blocks: Vec<BlockId>,
    pub(crate) owners: SideTable<Block, Option<RegionId>>,
    /// The block that lists an instruction, or that first sees a merged value.
    pub(crate) defining_blocks: SideTable<Inst, Option<BlockId>>,
    pub(crate) regions: SideTable<Region, RegionOutline>,
}

#[derive(Clone, Default)]
pub(crate) struct RegionOutline {
    pub(crate) inst: Option<Value>,
    pub(crate) breaks: SmallVec<[BlockId; 2]>,
    pub(crate) continues: SmallVec<[BlockId; 2]>,
}

impl Outline {
    pub(crate) fn new(function: &Function) -> Self {
        let mut outline = Self {
            blocks: Vec::with_capacity(function.blocks.len()),
            owners: SideTable::new(&function.blocks, None),
            defining_blocks: SideTable::new(&function.insts, None),
            regions: SideTable::new(&function.regions, RegionOutline::default()),
        };
        outline.add(function, function.body);
        outline
    }

    fn add(&mut self, function: &Function, block: BlockId) {
        self.blocks.push(block);
        for &value in &function.blocks[block].insts {
            self.defining_blocks[value] = Some(block);
            if let Op::Region(id) = function[value].op {
                let region = &function.regions[id];
                self.regions[id].inst = Some(value);
                region.results.iter().for_each(|&result| self.defining_blocks[result] = Some(block));
                for inner in region.blocks() {
                    self.owners[inner] = Some(id);
                    region.params().iter().for_each(|&param| self.defining_blocks[param] = Some(inner));
                    self.add(function, inner);
                }
            }
        }
        match function.blocks[block].exit.kind {
            ExitKind::Break(region) => self.regions[region].breaks.push(block),
            ExitKind::Continue(region) => self.regions[region].continues.push(block),
            ExitKind::Return | ExitKind::Unreachable => {}
        }
    }

    /// Whether a merged value is a loop parameter, and its position in its list.
    fn slot(function: &Function, merged: Value, region: RegionId) -> (bool, usize) {
        let region = &function.regions[region];
        // Both lists are in the order of creation.
        match region.params().binary_search(&merged) {
            Ok(slot) => (true, slot),
            Err(_) => (false, region.results.binary_search(&merged).expect("a merged value is listed in its region")),
        }
    }

    /// Every value that may flow into a region's result or a loop's parameter.
    pub(crate) fn inputs<'a>(&'a self, function: &'a Function, merged: Value) -> impl Iterator<Item = Value> + 'a {
        let Op::Merged(id) = function[merged].op else { panic!("not a merged value") };
        let (region, (is_param, slot)) = (&self.regions[id], Self::slot(function, merged, id));
        let first = region.inst.filter(|_| is_param).map(|inst| function.args(inst)[slot]);
        let exits = if is_param { &region.continues } else { &region.breaks };
        first.into_iter().chain(exits.iter().map(move |&block| function.blocks[block].exit.values[slot]))
    }
}
