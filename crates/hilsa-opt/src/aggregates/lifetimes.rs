//! When arrays and structs are used and when memory is written, by position in program order.

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Effect, Function, Inst, Memory, Op, Pool, RegionKind, Value};
use rustc_hash::FxHashMap;

pub(super) struct Lifetimes {
    positions: SideTable<Inst, u32>,
    /// Counts the uses of whatever is built from a value or taken out of it.
    last_uses: SideTable<Inst, u32>,
    /// The arrays and matrices that are indexed at run time.
    pub(super) is_indexed: SideTable<Inst, bool>,
    writes: FxHashMap<Memory, Vec<u32>>,
    /// The first and last position of each loop, outer ones first.
    loops: Vec<(u32, u32)>,
    order: Vec<Value>,
    pub(super) has_work: bool,
}

impl Lifetimes {
    pub(super) fn new(pool: &Pool, function: &Function) -> Self {
        let mut lifetimes = Self {
            positions: SideTable::new(&function.insts, 0),
            last_uses: SideTable::new(&function.insts, 0),
            is_indexed: SideTable::new(&function.insts, false),
            writes: FxHashMap::default(),
            loops: Vec::new(),
            order: Vec::new(),
            has_work: false,
        };
        lifetimes.analyze(pool, function, function.body);
        for &user in lifetimes.order.iter().rev() {
            let own = lifetimes.positions[user];
            let until = if pool.is_aggregate(function[user].ty) { lifetimes.last_uses[user].max(own) } else { own };
            for &arg in function.args(user).iter().filter(|&&arg| pool.is_aggregate(function[arg].ty)) {
                lifetimes.last_uses[arg] = lifetimes.last_uses[arg].max(until);
            }
        }
        lifetimes
    }

    fn analyze(&mut self, pool: &Pool, function: &Function, block: BlockId) {
        let is_composite = |value: Value| pool.is_aggregate(function[value].ty);
        for &value in &function.blocks[block].insts {
            let (position, args) = (self.order.len() as u32, function.args(value));
            self.positions[value] = position;
            self.order.push(value);
            match function[value].op {
                Op::Region(id) => {
                    let (region, slot) = (&function.regions[id], self.loops.len());
                    let is_loop = matches!(region.kind, RegionKind::Loop { .. });
                    self.loops.extend(is_loop.then_some((position, position)));
                    region.blocks().into_iter().for_each(|inner| self.analyze(pool, function, inner));
                    if is_loop {
                        self.loops[slot].1 = self.order.len() as u32;
                    }
                }
                Op::ExtractDynamic if !function[args[0]].ty.is_vector() => {
                    (self.is_indexed[args[0]], self.has_work) = (true, true);
                }
                op => {
                    self.has_work |= op == Op::Load && is_composite(value) || op == Op::Store && is_composite(args[1]);
                    if op.effect() == Effect::Writes {
                        self.writes.entry(Memory::touched_by(pool, function, value)).or_default().push(position);
                    }
                }
            }
        }
        for &value in &function.blocks[block].exit.values {
            self.last_uses[value] = self.order.len() as u32;
        }
    }

    /// Whether nothing writes what `load` read until its value has been used for the last time.
    pub(super) fn is_unclobbered(&self, memory: Memory, load: Value) -> bool {
        let (start, last_use) = (self.positions[load], self.last_uses[load]);
        // A use inside a later loop happens again after everything else in that loop.
        let later_loops = &self.loops[self.loops.partition_point(|&(first, _)| first <= start)..];
        let end = later_loops
            .iter()
            .take_while(|&&(first, _)| first <= last_use)
            .fold(last_use, |end, &(_, last)| end.max(last));
        let is_quiet =
            |writes: &Vec<u32>| writes.get(writes.partition_point(|&at| at <= start)).is_none_or(|&next| next > end);
        match memory {
            Memory::Unknown => self.writes.values().all(is_quiet),
            _ => [memory, Memory::Unknown].iter().filter_map(|memory| self.writes.get(memory)).all(is_quiet),
        }
    }
}
