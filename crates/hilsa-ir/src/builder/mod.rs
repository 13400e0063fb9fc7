//! Appends code to a function, folding and merging it on the way.
//!
//! Every method that makes a value may return a constant or an earlier value instead of a new instruction.

mod control;
mod values;

use hilsa_core::Span;
use rustc_hash::FxHashMap;

use crate::{BlockId, Flags, Function, Inst, Op, Pool, TypeId, Value};

pub struct Builder<'p> {
    pub pool: &'p mut Pool,
    pub function: Function,
    /// The place in the source that new instructions get.
    pub span: Span,
    /// The flags that new instructions get.
    pub flags: Flags,
    /// The block being filled. `None` after an exit, where code is accepted and dropped.
    block: Option<BlockId>,
    open: Vec<control::OpenRegion>,
    floating: FxHashMap<Op, Value>,
}

impl<'p> Builder<'p> {
    /// Starts at the top of an empty function.
    pub fn new(pool: &'p mut Pool, function: Function) -> Self {
        let (span, block) = (function.span, Some(function.body));
        Self { pool, function, span, flags: Flags::empty(), block, open: Vec::new(), floating: FxHashMap::default() }
    }

    /// The finished function. If its end can be reached, it returns there, with an undefined result if it has one.
    pub fn finish(mut self) -> Function {
        debug_assert!(self.open.is_empty(), "a region is still open");
        let result = (self.function.result != TypeId::VOID).then(|| self.undef(self.function.result));
        self.return_(result);
        self.function
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// Appends any operation but a region. The typed methods are shorter where there is one.
    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        if op.is_floating() {
            return self.floating(op, ty);
        }
        self.append(op, ty, args)
    }

    fn floating(&mut self, op: Op, ty: TypeId) -> Value {
        let inst = Inst { op, ty, span: Span::NONE, flags: Flags::empty(), args: (0, 0) };
        *self.floating.entry(op).or_insert_with(|| self.function.insts.push(inst))
    }

    /// Makes an instruction that is in no block yet.
    fn create(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let args = self.function.store_args(args);
        self.function.insts.push(Inst { op, ty, span: self.span, flags: self.flags, args })
    }

    fn append(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let value = self.create(op, ty, args);
        if let Some(block) = self.block {
            self.function.blocks[block].insts.push(value);
        }
        value
    }
}
