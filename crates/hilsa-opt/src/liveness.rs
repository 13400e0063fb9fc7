//! From where to where each value is live, by position in program order, and which loops it changes in.

use std::ops::Range;

use hilsa_core::SideTable;
use hilsa_core::op::BinaryOp;
use hilsa_ir::{BlockId, Effect, Function, Inst, Op, Pool, RegionId, RegionKind, Value};

pub(crate) struct Liveness {
    pub(crate) values: SideTable<Inst, Life>,
    /// Each after those inside it.
    pub(crate) loops: Vec<Loop>,
    /// Past every position.
    pub(crate) end: u32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Life {
    /// Zero for a floating value. A region comes after its content.
    pub(crate) start: u32,
    /// A value that a later loop uses lives to that loop's end.
    pub(crate) end: u32,
    pub(crate) uses: u32,
    /// How many of the loops around it, from the outermost, it has to stay in.
    pub(crate) depth: u32,
}

pub(crate) struct Loop {
    pub(crate) parent: BlockId,
    /// One for an outermost loop.
    pub(crate) depth: u32,
    /// Of its parameters and all that is in its body.
    pub(crate) positions: Range<u32>,
    /// What could stand before it, in order and with the block of each. Inner loops list their own.
    pub(crate) invariants: Vec<(Value, BlockId)>,
}

/// The innermost loop around the walk, or else the function.
#[derive(Default)]
struct OpenLoop {
    start: u32,
    depth: u32,
    /// The values from before it that it uses.
    used: Vec<Value>,
    invariants: Vec<(Value, BlockId)>,
}

struct Walk<'a> {
    pool: &'a Pool,
    function: &'a Function,
    found: Liveness,
    open: OpenLoop,
}

impl Liveness {
    pub(crate) fn new(pool: &Pool, function: &Function) -> Self {
        let found = Self { values: SideTable::new(&function.insts, Life::default()), loops: Vec::new(), end: 1 };
        let mut walk = Walk { pool, function, found, open: OpenLoop::default() };
        walk.block(function.body, false);
        walk.found
    }
}

impl Walk<'_> {
    /// `is_certain` is whether a loop's first iteration always gets here. Gives the outermost region that an exit in
    /// here names, or `None` if the invocation may end.
    fn block(&mut self, id: BlockId, mut is_certain: bool) -> Option<RegionId> {
        let (function, block) = (self.function, &self.function.blocks[id]);
        let mut outermost = block.exit.kind.target();
        for &value in &block.insts {
            let (op, mut depth) = (function[value].op, self.read(function.args(value)));
            if let Op::Region(region) = op {
                let target = self.region(region, id);
                self.define(&[value], self.open.depth);
                (outermost, is_certain) = (outermost.min(target), is_certain && target >= Some(region));
                continue;
            }
            if depth < self.open.depth {
                depth = depth.max(self.least_depth(value, is_certain));
                self.open.invariants.extend((depth < self.open.depth).then_some((value, id)));
            }
            if self.open.depth > 0 && op.effect() == Effect::Writes && op.may_change_lanes() {
                (outermost, is_certain) = (None, false);
            }
            self.define(&[value], depth);
        }
        self.read(&block.exit.values);
        self.found.end += 1;
        outermost
    }

    fn region(&mut self, id: RegionId, parent: BlockId) -> Option<RegionId> {
        let (region, mut outermost) = (&self.function.regions[id], Some(id));
        self.found.end += 1;
        if let RegionKind::Loop { ref params, body } = region.kind {
            let (start, depth) = (self.found.end, self.open.depth + 1);
            let outer = std::mem::replace(&mut self.open, OpenLoop { start, depth, ..OpenLoop::default() });
            self.define(params, depth);
            outermost = self.block(body, true);
            let OpenLoop { used, invariants, .. } = std::mem::replace(&mut self.open, outer);
            for value in used {
                let life = &mut self.found.values[value];
                life.end = self.found.end;
                self.open.used.extend((life.start < self.open.start).then_some(value));
            }
            self.found.loops.push(Loop { parent, depth, positions: start..self.found.end, invariants });
        } else {
            region.blocks().into_iter().for_each(|inner| outermost = outermost.min(self.block(inner, false)));
        }
        self.define(&region.results, self.open.depth);
        outermost
    }

    /// The loops that an instruction has to stay in, whatever its operands.
    fn least_depth(&self, value: Value, is_certain: bool) -> u32 {
        let (pool, function) = (self.pool, self.function);
        // The code around a division may be there to keep it from dividing by zero.
        let may_divide_by_zero = matches!(function[value].op, Op::Binary(BinaryOp::Div | BinaryOp::Rem))
            && function[value].ty.component().is_integer()
            && function.number(pool, function.args(value)[1]).is_none_or(|divisor| divisor.to_i64() <= 0);
        match function.effect(pool, value) {
            Effect::Pure if !may_divide_by_zero => 0,
            Effect::Pure | Effect::ReadsConstant if is_certain => self.open.depth - 1,
            _ => self.open.depth,
        }
    }

    #[inline(always)]
    fn define(&mut self, values: &[Value], depth: u32) {
        let start = self.found.end;
        values.iter().for_each(|&value| self.found.values[value] = Life { start, end: start, uses: 0, depth });
        self.found.end += 1;
    }

    /// Gives the greatest depth among the values.
    #[inline(always)]
    fn read(&mut self, values: &[Value]) -> u32 {
        let mut depth = 0;
        for &value in values {
            let life = &mut self.found.values[value];
            // It has been listed if it has been used since the loop began.
            if life.start != 0 && life.end < self.open.start {
                self.open.used.push(value);
            }
            life.end = self.found.end;
            life.uses += 1;
            depth = depth.max(life.depth);
        }
        depth
    }
}
