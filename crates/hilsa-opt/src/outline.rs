//! The tree of a function seen from below: what holds each block and value, and which exits name each region.

use hilsa_core::SideTable;
use hilsa_ir::{Block, BlockId, Effect, ExitKind, Function, Inst, Op, Region, RegionId, Value};
use smallvec::SmallVec;

pub(crate) struct Outline {
    /// Every block, each before those inside it.
    pub(crate) blocks: Vec<BlockId>,
    pub(crate) owners: SideTable<Block, Option<RegionId>>,
    /// The block that lists an instruction, or that first sees a merged value.
    pub(crate) defining_blocks: SideTable<Inst, Option<BlockId>>,
    pub(crate) regions: SideTable<Region, RegionOutline>,
    /// In the order in which they get their first value.
    pub(crate) merged: Vec<Slot>,
}

/// A merged value, with its place among a region's results or a loop's parameters.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) value: Value,
    region: RegionId,
    position: u32,
    is_param: bool,
}

#[derive(Clone, Default)]
pub(crate) struct RegionOutline {
    pub(crate) inst: Option<Value>,
    pub(crate) breaks: SmallVec<[BlockId; 2]>,
    pub(crate) continues: SmallVec<[BlockId; 2]>,
}

impl Outline {
    pub(crate) fn new(function: &Function) -> Self {
        Self::listing_effects(function, &mut |_| {})
    }

    /// Also gives `found` each region, each instruction that writes, and each `Precise`.
    pub(crate) fn listing_effects(function: &Function, found: &mut impl FnMut(Value)) -> Self {
        let mut outline = Self {
            blocks: Vec::with_capacity(function.blocks.len()),
            owners: SideTable::new(&function.blocks, None),
            defining_blocks: SideTable::new(&function.insts, None),
            regions: SideTable::new(&function.regions, RegionOutline::default()),
            merged: Vec::new(),
        };
        outline.add(function, function.body, found);
        outline
    }

    fn add(&mut self, function: &Function, block: BlockId, found: &mut impl FnMut(Value)) {
        self.blocks.push(block);
        for &value in &function.blocks[block].insts {
            self.defining_blocks[value] = Some(block);
            let op = function[value].op;
            if op.effect() != Effect::Writes && !matches!(op, Op::Precise) {
                continue;
            }
            found(value);
            if let Op::Region(id) = op {
                let region = &function.regions[id];
                self.regions[id].inst = Some(value);
                region.results.iter().for_each(|&result| self.defining_blocks[result] = Some(block));
                self.merged.extend(Slot::all(region.params(), id, true));
                for inner in region.blocks() {
                    self.owners[inner] = Some(id);
                    region.params().iter().for_each(|&param| self.defining_blocks[param] = Some(inner));
                    self.add(function, inner, found);
                }
                self.merged.extend(Slot::all(&region.results, id, false));
            }
        }
        match function.blocks[block].exit.kind {
            ExitKind::Break(region) => self.regions[region].breaks.push(block),
            ExitKind::Continue(region) => self.regions[region].continues.push(block),
            ExitKind::Return | ExitKind::Unreachable => {}
        }
    }

    /// Every value that may flow into a region's result or a loop's parameter.
    pub(crate) fn inputs<'a>(&'a self, function: &'a Function, merged: Value) -> impl Iterator<Item = Value> + 'a {
        self.inputs_of_slot(function, Slot::of(function, merged))
    }

    #[inline]
    pub(crate) fn inputs_of_slot<'a>(&'a self, function: &'a Function, slot: Slot) -> impl Iterator<Item = Value> + 'a {
        let (region, position) = (&self.regions[slot.region], slot.position as usize);
        let first = region.inst.filter(|_| slot.is_param).map(|inst| function.args(inst)[position]);
        let exits = if slot.is_param { &region.continues } else { &region.breaks };
        first.into_iter().chain(exits.iter().map(move |&block| function.blocks[block].exit.values[position]))
    }
}

impl Slot {
    fn all(values: &[Value], region: RegionId, is_param: bool) -> impl Iterator<Item = Self> {
        (0..).zip(values).map(move |(position, &value)| Self { value, region, position, is_param })
    }

    fn of(function: &Function, value: Value) -> Self {
        let Op::Merged(region) = function[value].op else { panic!("not a merged value") };
        // Both lists are in the order of creation.
        let among_params = function.regions[region].params().binary_search(&value);
        let position = among_params.or_else(|_| function.regions[region].results.binary_search(&value));
        let position = position.expect("a merged value is listed in its region") as u32;
        Self { value, region, position, is_param: among_params.is_ok() }
    }
}
