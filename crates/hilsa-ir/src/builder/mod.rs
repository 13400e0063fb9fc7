//! Appends code to a function, folding and merging it on the way.
//!
//! Every method that makes a value may return a constant or an earlier value instead of a new instruction, and closing
//! a region may dissolve it. So copying a function through a builder is itself most of the optimiser.

mod arithmetic;
mod assumptions;
mod bit_reversal;
mod bits;
mod composites;
mod control;
mod join;
mod lanes;
mod memory;
mod numbering;
mod values;

use rustc_hash::FxHashMap;

use crate::{Block, BlockId, ConstId, Effect, Flags, Function, Location, Op, Pool, TypeId, Value};
pub use bits::KnownBits;
pub use memory::Memory;

pub struct Builder<'p> {
    pub pool: &'p mut Pool,
    pub function: Function,
    /// The place in the source that new instructions get.
    pub location: Location,
    /// The flags that new instructions get.
    pub flags: Flags,
    /// Allows rewrites that may change a floating-point result, except under [`Flags::PRECISE`]. It must stay off
    /// until [`Op::Precise`] has been turned into flags.
    pub fast_math: bool,
    /// The block being filled. `None` after an exit, where code is accepted and dropped.
    block: Option<BlockId>,
    /// Code that will come before the body.
    prologue: BlockId,
    open: Vec<control::OpenRegion>,
    /// For each block, whether its values are visible from where the builder is.
    is_visible: Vec<bool>,
    /// For each instruction, the block that it is visible in.
    defining_blocks: Vec<Option<BlockId>>,
    constants: FxHashMap<ConstId, Value>,
    /// The floating values that are no constants.
    floating: FxHashMap<Op, Value>,
    assumptions: assumptions::Assumptions,
    numbering: numbering::Numbering,
    writes: memory::Writes,
}

impl<'p> Builder<'p> {
    /// Starts at the top of an empty function.
    pub fn new(pool: &'p mut Pool, mut function: Function) -> Self {
        let (prologue, expected) = (function.blocks.push(Block::default()), function.insts.capacity());
        let mut is_visible = Vec::with_capacity(function.blocks.capacity());
        is_visible.resize(function.blocks.len(), true);
        Self {
            pool,
            location: function.span.into(),
            flags: Flags::empty(),
            fast_math: false,
            block: Some(function.body),
            prologue,
            open: Vec::new(),
            is_visible,
            defining_blocks: Vec::with_capacity(expected),
            constants: FxHashMap::with_capacity_and_hasher(expected / 8, Default::default()),
            floating: FxHashMap::default(),
            assumptions: assumptions::Assumptions::with_capacity(expected / 16),
            numbering: numbering::Numbering::with_capacity(expected / 6),
            writes: memory::Writes::default(),
            function,
        }
    }

    /// The finished function. If its end can be reached, it returns there, with an undefined result if it has one.
    pub fn finish(mut self) -> Function {
        debug_assert!(self.open.is_empty(), "a region is still open");
        let result = (self.function.result != TypeId::VOID).then(|| self.undef(self.function.result));
        self.return_(result);
        let prologue = std::mem::take(&mut self.function.blocks[self.prologue].insts);
        if !prologue.is_empty() {
            self.function.blocks[self.function.body].insts.splice(..0, prologue);
        }
        self.function
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// Appends any operation but a region. The typed methods are shorter where there is one.
    #[inline(never)]
    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        self.simplify(op, ty, args).unwrap_or_else(|| self.emit_as_is(op, ty, args))
    }

    /// Builds code at the top of the function, where everything sees it. It may use floating values and other such
    /// code, must have no regions, and may write only variables of its own.
    pub fn at_entry<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.prologue, build)
    }

    /// Builds code in a block around the current one, just before the region that is open there.
    fn within<T>(&mut self, block: BlockId, build: impl FnOnce(&mut Self) -> T) -> T {
        let resumed = self.block.replace(block);
        let result = self.out_of_order(build);
        self.block = resumed;
        result
    }

    #[inline(always)]
    fn simplify(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
        match (op, args) {
            (Op::Const(constant), _) => Some(self.constant(constant)),
            _ if op.is_floating() => Some(self.floating(op, ty)),
            (Op::Unary(op), &[value]) => self.simplify_unary(op, value),
            (Op::Binary(op), &[left, right]) => self.simplify_binary(op, left, right),
            (Op::Compare(op), &[left, right]) => self.simplify_compare(op, ty, left, right),
            (Op::Math(op), _) => self.simplify_math(op, ty, args),
            (Op::Convert, &[value]) => self.simplify_convert(value, ty),
            (Op::Bitcast, &[value]) => self.simplify_bitcast(value, ty),
            (Op::Select, &[condition, if_true, if_false]) => self.simplify_select(condition, if_true, if_false),
            (Op::Construct | Op::Insert(_) | Op::Shuffle(_), _) if ty.is_short_vector() => {
                Some(self.regroup(op, ty, args))
            }
            (Op::Construct, _) => self.simplify_construct(ty, args),
            (Op::Extract(index), &[composite]) => self.simplify_extract(composite, index),
            // Rebuilding it for each component would take quadratic time.
            (Op::Insert(_), _) if ty.is_vector() => None,
            (Op::Insert(index), &[composite, part]) => Some(self.rebuild_with(composite, index, part)),
            (Op::ExtractDynamic, &[composite, index]) => self.simplify_extract_dynamic(ty, composite, index),
            (Op::InsertDynamic, &[vector, component, index]) => self.simplify_insert_dynamic(vector, index, component),
            (Op::Access, &[pointer, index]) if matches!(self.function[index].op, Op::Binary(_)) => {
                self.simplify_access(ty, pointer, index)
            }
            (Op::Load, &[pointer]) => self.stored_value(pointer),
            (Op::Store, &[pointer, value]) => self.changes_nothing(pointer, value).then(|| self.undef(TypeId::VOID)),
            (Op::Precise | Op::NonUniform | Op::Coherent | Op::ReorderCoherent, &[value]) => {
                self.function.constant(value).and(Some(value))
            }
            _ => None,
        }
    }

    /// Appends an instruction unless an earlier one gives the same value.
    #[inline(never)]
    fn emit_as_is(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let effect = self.function.effect_of(self.pool, op, args);
        if effect != Effect::Writes && !op.makes_new_object() {
            return self.find_or_append(op, ty, args, effect);
        }
        let value = self.append(op, ty, args);
        if effect == Effect::Writes && op != Op::Statement {
            self.note_write(value);
        }
        value
    }

    fn may_round(&self) -> bool {
        self.fast_math && !self.flags.contains(Flags::PRECISE)
    }

    pub fn constant(&mut self, constant: ConstId) -> Value {
        if let Some(&known) = self.constants.get(&constant) {
            return known;
        }
        let value = self.create_floating(Op::Const(constant), self.pool.constant_type(constant));
        self.constants.insert(constant, value);
        value
    }

    #[inline(never)]
    fn floating(&mut self, op: Op, ty: TypeId) -> Value {
        if let Some(&known) = self.floating.get(&op) {
            return known;
        }
        let value = self.create_floating(op, ty);
        self.floating.insert(op, value);
        value
    }

    #[inline(never)]
    fn create_floating(&mut self, op: Op, ty: TypeId) -> Value {
        self.defining_blocks.push(Some(self.prologue));
        self.function.create(op, ty, Location::default(), &[])
    }

    /// Makes an instruction that `home` can see but does not list.
    #[inline(always)]
    fn create(&mut self, op: Op, ty: TypeId, args: &[Value], home: Option<BlockId>) -> Value {
        self.defining_blocks.push(home);
        let value = self.function.create(op, ty, self.location, args);
        self.function.insts[value].flags = self.flags;
        value
    }

    #[inline(always)]
    fn append(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        /// Few blocks with any code have less, so starting smaller only means growing.
        const MIN_ROOM: usize = 16;
        let value = self.create(op, ty, args, self.block);
        if let Some(block) = self.block {
            let insts = &mut self.function.blocks[block].insts;
            if insts.len() == insts.capacity() {
                insts.reserve(MIN_ROOM);
            }
            insts.push(value);
        }
        value
    }

    /// Whether `value` may be used where the builder is.
    pub fn can_see(&self, value: Value) -> bool {
        self.defining_blocks[value.index()].is_some_and(|home| self.is_around(home))
    }

    /// Whether `block` is the current one or holds it. Of two open blocks, the inner was made later.
    #[inline]
    fn is_around(&self, block: BlockId) -> bool {
        block == self.prologue
            || self.is_visible[block.index()] && self.block.is_none_or(|here| block <= here && here != self.prologue)
    }

    /// An instruction's operation and operands, if it has exactly `N`.
    fn view<const N: usize>(&self, value: Value) -> Option<(Op, [Value; N])> {
        Some((self.function[value].op, self.function.args(value).try_into().ok()?))
    }

    /// The position of the next instruction. Earlier instructions have lower ones.
    fn now(&self) -> usize {
        self.function.insts.len()
    }
}
