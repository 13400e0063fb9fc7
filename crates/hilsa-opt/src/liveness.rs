//! From where to where each value is live, by position in program order.

use std::ops::Range;

use hilsa_core::SideTable;
use hilsa_ir::{BlockId, Function, Inst, Op, RegionKind, Value};

pub(crate) struct Liveness {
    /// A value that a later loop uses lives to that loop's end. One that nothing uses has an empty range.
    pub(crate) ranges: SideTable<Inst, Range<u32>>,
    pub(crate) uses: SideTable<Inst, u32>,
    /// Each after those inside it.
    pub(crate) loops: Vec<Loop>,
    /// Past every position.
    pub(crate) end: u32,
}

pub(crate) struct Loop {
    pub(crate) inst: Value,
    pub(crate) parent: BlockId,
    pub(crate) body: BlockId,
    /// Of its parameters and all that is in its body.
    pub(crate) positions: Range<u32>,
}

/// A loop's first position, and the values from before it that it uses.
type OpenLoop = (u32, Vec<Value>);

impl Liveness {
    pub(crate) fn new(function: &Function) -> Self {
        let (ranges, uses) = (SideTable::new(&function.insts, 0..0), SideTable::new(&function.insts, 0));
        let mut liveness = Self { ranges, uses, loops: Vec::new(), end: 1 };
        liveness.block(function, function.body, &mut (0, Vec::new()));
        liveness
    }

    fn block(&mut self, function: &Function, block: BlockId, open: &mut OpenLoop) {
        for &value in &function.blocks[block].insts {
            self.read(function.args(value), open);
            self.define(&[value]);
            let Op::Region(id) = function[value].op else { continue };
            let region = &function.regions[id];
            if let RegionKind::Loop { ref params, body } = region.kind {
                let mut inner = (self.end, Vec::new());
                self.define(params);
                self.block(function, body, &mut inner);
                inner.1.into_iter().for_each(|value| self.extend(value, open));
                self.loops.push(Loop { inst: value, parent: block, body, positions: inner.0..self.end });
            } else {
                region.blocks().into_iter().for_each(|inner| self.block(function, inner, open));
            }
            self.define(&region.results);
        }
        self.read(&function.blocks[block].exit.values, open);
        self.end += 1;
    }

    fn define(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.ranges[value] = self.end..self.end);
        self.end += 1;
    }

    fn read(&mut self, values: &[Value], open: &mut OpenLoop) {
        for &value in values {
            self.uses[value] += 1;
            self.extend(value, open);
        }
    }

    #[inline(always)]
    fn extend(&mut self, value: Value, (loop_start, used): &mut OpenLoop) {
        let range = &mut self.ranges[value];
        if range.start < *loop_start {
            used.push(value);
        }
        range.end = self.end;
    }
}
