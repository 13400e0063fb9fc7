//! Relays exits through the regions that a target does not let them cross.
//!
//! Such an exit leaves one region at a time, with a flag that says to go on:
//!
//! ```text
//! scope @0 {                               scope @0 {
//!   loop @1 { ... break @0 %x ... }   =>     %go, %y = loop @1 { ... break @1 true, %x ... }
//!   ...                                      if %go { break @0 %y }
//! }                                          ...
//! ```

use hilsa_core::Number;
use hilsa_ir::{
    Block, BlockId, ConstId, Exit, ExitKind, Function, Hint, Op, Pool, Region, RegionId, RegionKind, TypeId, Value,
    Values,
};
use rustc_hash::FxHashMap;

/// `may_cross` says whether a break or a continue may pass the end of a region inside its target. Returns always may.
pub fn relay_exits(
    pool: &mut Pool,
    function: &mut Function,
    may_cross: &dyn Fn(&Function, RegionId, ExitKind) -> bool,
) {
    let body = function.body;
    Relay { pool, function, may_cross }.block(body);
    crate::check(pool, function, "relaying exits");
}

struct Relay<'a> {
    pool: &'a mut Pool,
    function: &'a mut Function,
    may_cross: &'a dyn Fn(&Function, RegionId, ExitKind) -> bool,
}

impl Relay<'_> {
    /// Relays the exits under `block`, and gives the blocks in or under it whose exit leaves it.
    fn block(&mut self, block: BlockId) -> Vec<BlockId> {
        let mut leaving = Vec::new();
        let room = Vec::with_capacity(self.function.blocks[block].insts.len());
        for value in std::mem::replace(&mut self.function.blocks[block].insts, room) {
            self.function.blocks[block].insts.push(value);
            if let Op::Region(region) = self.function[value].op {
                self.region(block, region, &mut leaving);
            }
        }
        leaving.extend(self.function.blocks[block].exit.kind.target().and(Some(block)));
        leaving
    }

    fn region(&mut self, parent: BlockId, id: RegionId, leaving: &mut Vec<BlockId>) {
        let exits: Vec<_> =
            self.function.regions[id].blocks().into_iter().flat_map(|inner| self.block(inner)).collect();
        let (mut breaks, mut blocked) = (Vec::new(), Vec::<(ExitKind, Vec<BlockId>)>::new());
        for block in exits {
            match self.function.blocks[block].exit.kind {
                ExitKind::Break(target) if target == id => breaks.push(block),
                ExitKind::Continue(target) if target == id => {}
                kind if (self.may_cross)(self.function, id, kind) => leaving.push(block),
                kind => match blocked.iter_mut().find(|group| group.0 == kind) {
                    Some(group) => group.1.push(block),
                    None => blocked.push((kind, vec![block])),
                },
            }
        }
        // With nothing else getting past the region, the last kind of exit needs no flag.
        let unflagged = blocked.len().checked_sub(1).filter(|_| breaks.is_empty());
        for (position, (kind, blocks)) in blocked.into_iter().enumerate() {
            let (flag, exit) = self.relay(id, &breaks, &blocks, kind, unflagged != Some(position));
            match flag {
                Some(flag) => leaving.push(self.add_guard(parent, flag, exit)),
                None => self.function.blocks[parent].exit = exit,
            }
            breaks.extend(blocks);
        }
    }

    /// Makes the `relayed` blocks break from `region`, which `breaks` do already. Gives the result that tells them
    /// apart, and the exit to take after the region.
    fn relay(
        &mut self,
        region: RegionId,
        breaks: &[BlockId],
        relayed: &[BlockId],
        kind: ExitKind,
        flagged: bool,
    ) -> (Option<Value>, Exit) {
        let known = self.function.regions[region].results.len();
        let places = self.find_places(region, relayed[0]);
        let flag = flagged.then(|| self.add_result(region, TypeId::BOOL));
        let results = self.function.regions[region].results.clone();
        let mut fillers: Values = results.iter().map(|&result| self.filler(result)).collect();
        for &block in breaks {
            self.function.blocks[block].exit.values.extend_from_slice(&fillers[known..]);
        }
        if flagged {
            fillers[results.len() - 1] = self.truth();
        }
        for &block in relayed {
            let exit = &mut self.function.blocks[block].exit;
            let carried =
                std::mem::replace(exit, Exit { kind: ExitKind::Break(region), values: fillers.clone() }).values;
            places.iter().zip(carried).for_each(|(&place, value)| exit.values[place] = value);
        }
        let values = places.iter().map(|&place| results[place]).collect();
        (flag, Exit { kind, values })
    }

    /// Which of the region's results is to carry each value of the exit of `relayed`. That exit has no use for the
    /// results that there are, so it borrows them, which saves a driver registers and copies.
    fn find_places(&mut self, region: RegionId, relayed: BlockId) -> Vec<usize> {
        let mut free = FxHashMap::<TypeId, Vec<usize>>::default();
        for (place, &result) in self.function.regions[region].results.iter().enumerate().rev() {
            free.entry(self.function[result].ty).or_default().push(place);
        }
        // One may be the flag of another exit.
        free.remove(&TypeId::BOOL);
        let carried = self.function.blocks[relayed].exit.values.clone();
        let place_for = |value: Value| {
            let ty = self.function[value].ty;
            free.get_mut(&ty).and_then(Vec::pop).unwrap_or_else(|| {
                self.add_result(region, ty);
                self.function.regions[region].results.len() - 1
            })
        };
        carried.into_iter().map(place_for).collect()
    }

    fn add_result(&mut self, region: RegionId, ty: TypeId) -> Value {
        let result = self.function.create(Op::Merged(region), ty, self.function.span.into(), &[]);
        self.function.regions[region].results.push(result);
        result
    }

    fn constant(&mut self, constant: ConstId) -> Value {
        self.function.create(Op::Const(constant), self.pool.constant_type(constant), self.function.span.into(), &[])
    }

    fn truth(&mut self) -> Value {
        let constant = self.pool.number(Number::bool(true));
        self.constant(constant)
    }

    /// What a break gives for a result that is not meant for it: any value, but false in case it is a flag.
    fn filler(&mut self, result: Value) -> Value {
        let ty = self.function[result].ty;
        let filler = if ty == TypeId::BOOL { self.pool.zero(ty) } else { self.pool.undef(ty) };
        self.constant(filler)
    }

    /// Appends `if flag { exit }` to `block`, and gives the block with that exit.
    fn add_guard(&mut self, block: BlockId, flag: Value, exit: Exit) -> BlockId {
        let id = self.function.regions.next_id();
        let stay = Exit { kind: ExitKind::Break(id), values: Values::new() };
        let [then, otherwise] = [exit, stay].map(|exit| self.function.blocks.push(Block { insts: Vec::new(), exit }));
        self.function.regions.push(Region {
            kind: RegionKind::If { then, otherwise },
            results: Values::new(),
            hint: Hint::None,
        });
        let guard = self.function.create(Op::Region(id), TypeId::VOID, self.function.span.into(), &[flag]);
        self.function.blocks[block].insts.push(guard);
        then
    }
}
