//! Functions, and the tree of blocks and regions in them.

use std::ops::Index;

use bitflags::bitflags;
use hilsa_core::{Arena, Id, Number, Span};
use smallvec::{SmallVec, smallvec};

use crate::debug::History;
use crate::{ConstId, Constant, Effect, Location, Op, Pool, Type, TypeId, Values};

/// An instruction, standing for its result.
pub type Value = Id<Inst>;
pub type BlockId = Id<Block>;
pub type RegionId = Id<Region>;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: TypeId,
    pub location: Location,
    pub flags: Flags,
    /// The range of its operands in the function's shared list.
    args: (u32, u32),
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// No rewrite may change the result, here or in a driver.
        const PRECISE = 1;
        /// A handle whose index may differ between lanes.
        const NON_UNIFORM = 2;
        /// A handle that a `globallycoherent` variable has held.
        const COHERENT = 4;
        /// A handle that a `reordercoherent` variable has held.
        const REORDER_COHERENT = 8;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub insts: Vec<Value>,
    pub exit: Exit,
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exit {
    pub kind: ExitKind,
    pub values: Values,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExitKind {
    /// Leaves an enclosing region with a value for each of its results. An arm of an `if` ends this way too.
    Break(RegionId),
    /// Starts an enclosing loop again with a value for each of its parameters.
    Continue(RegionId),
    /// With the function's result, if it has one.
    Return,
    /// Never reached: what follows a region that nothing breaks from.
    #[default]
    Unreachable,
}

impl ExitKind {
    /// The region that the exit names.
    pub fn target(self) -> Option<RegionId> {
        match self {
            Self::Break(region) | Self::Continue(region) => Some(region),
            Self::Return | Self::Unreachable => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Region {
    pub kind: RegionKind,
    /// The [`Op::Merged`] values that a break gives.
    pub results: Values,
    pub hint: Hint,
}

#[derive(Clone, Debug)]
pub enum RegionKind {
    /// Runs once. An inlined call is a scope, and so is the part of a loop's body that `continue` leaves.
    Scope(BlockId),
    If {
        then: BlockId,
        otherwise: BlockId,
    },
    /// Exactly one case runs: there is no falling through.
    Switch {
        cases: Vec<Case>,
        default: BlockId,
    },
    Loop {
        params: Values,
        body: BlockId,
    },
}

#[derive(Clone, Debug)]
pub struct Case {
    /// Of the selector's type, which is an integer.
    pub labels: SmallVec<[Number; 1]>,
    pub body: BlockId,
}

/// The shader's attribute on a statement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    Branch,
    Flatten,
    /// With the most iterations to make, if given.
    Unroll(Option<u32>),
    DontUnroll,
}

impl Region {
    /// Its blocks in order, with a `switch`'s default last.
    #[inline]
    pub fn blocks(&self) -> SmallVec<[BlockId; 2]> {
        match &self.kind {
            RegionKind::Scope(body) | RegionKind::Loop { body, .. } => smallvec![*body],
            RegionKind::If { then, otherwise } => smallvec![*then, *otherwise],
            RegionKind::Switch { cases, default } => cases.iter().map(|case| case.body).chain([*default]).collect(),
        }
    }

    /// The parameters of a loop; none for other regions.
    pub fn params(&self) -> &[Value] {
        match &self.kind {
            RegionKind::Loop { params, .. } => params,
            _ => &[],
        }
    }
}

/// Only what can be reached from `body` counts: the arenas may hold leftovers.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Box<str>,
    pub span: Span,
    pub params: Vec<TypeId>,
    pub result: TypeId,
    pub body: BlockId,
    /// Whether another library defines it, so that its body means nothing and calls to it stay.
    pub is_import: bool,
    pub insts: Arena<Inst>,
    pub blocks: Arena<Block>,
    pub regions: Arena<Region>,
    pub history: History,
    operands: Vec<Value>,
}

impl Function {
    /// A function with an empty body, to be filled by a [`Builder`](crate::Builder).
    pub fn new(name: impl Into<Box<str>>, span: Span, params: Vec<TypeId>, result: TypeId) -> Self {
        Self::with_capacity(name.into(), span, params, result, 0)
    }

    /// An empty function with the same name and signature, and room for so many instructions.
    pub fn blank(&self, instructions: usize) -> Self {
        Self::with_capacity(self.name.clone(), self.span, self.params.clone(), self.result, instructions)
    }

    fn with_capacity(name: Box<str>, span: Span, params: Vec<TypeId>, result: TypeId, instructions: usize) -> Self {
        let (insts, operands) = (Arena::with_capacity(instructions), Vec::with_capacity(2 * instructions));
        let (mut blocks, regions) = (Arena::with_capacity(2 + instructions / 8), Arena::default());
        let body = blocks.push(Block::default());
        Self {
            name,
            span,
            params,
            result,
            body,
            is_import: false,
            insts,
            blocks,
            regions,
            history: History::default(),
            operands,
        }
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        let (start, end) = self[value].args;
        &self.operands[start as usize..end as usize]
    }

    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let (start, end) = self[value].args;
        &mut self.operands[start as usize..end as usize]
    }

    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        self.insts[value].args = self.store_args(args);
    }

    /// Makes an instruction that is in no block yet.
    #[inline(always)]
    pub fn create(&mut self, op: Op, ty: TypeId, location: Location, args: &[Value]) -> Value {
        let args = self.store_args(args);
        self.insts.push(Inst { op, ty, location, flags: Flags::empty(), args })
    }

    /// Makes a result for `region` with the type and location of `model`.
    pub fn result_like(&mut self, model: Value, region: RegionId) -> Value {
        self.create(Op::Merged(region), self[model].ty, self[model].location, &[])
    }

    #[inline(always)]
    fn store_args(&mut self, args: &[Value]) -> (u32, u32) {
        let start = self.operands.len() as u32;
        // Copying a list of known length takes no call.
        match *args {
            [] => {}
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend_from_slice(&[first, second]),
            _ => self.operands.extend_from_slice(args),
        }
        (start, self.operands.len() as u32)
    }

    #[inline]
    pub fn constant(&self, value: Value) -> Option<ConstId> {
        match self[value].op {
            Op::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// The value of a scalar constant.
    #[inline]
    pub fn number(&self, pool: &Pool, value: Value) -> Option<Number> {
        match pool.constant(self.constant(value)?) {
            Constant::Scalar(number) => Some(*number),
            _ => None,
        }
    }

    pub fn is_undef(&self, pool: &Pool, value: Value) -> bool {
        self.constant(value).is_some_and(|constant| *pool.constant(constant) == Constant::Undef)
    }

    /// The effect of an operation on these operands.
    #[inline(always)]
    pub fn effect_of(&self, pool: &Pool, op: Op, args: &[Value]) -> Effect {
        match op {
            Op::Load | Op::LoadWithStatus if pool.pointee(self[args[0]].ty).0.is_read_only() => Effect::ReadsConstant,
            _ => op.effect(),
        }
    }

    pub fn effect(&self, pool: &Pool, value: Value) -> Effect {
        self.effect_of(pool, self[value].op, self.args(value))
    }

    /// The pointer that a chain of [`Op::Access`] starts from.
    pub fn pointer_root(&self, mut pointer: Value) -> Value {
        while self[pointer].op == Op::Access {
            pointer = self.args(pointer)[0];
        }
        pointer
    }

    /// The pointer that a chain of [`Op::Access`] starts from, and the chain's indices, outermost first.
    pub fn pointer_path(&self, mut pointer: Value) -> (Value, Values) {
        let mut indices = Values::new();
        while let (Op::Access, &[base, index]) = (self[pointer].op, self.args(pointer)) {
            indices.push(index);
            pointer = base;
        }
        indices.reverse();
        (pointer, indices)
    }

    /// Whether an operation that passes `test` may be among the instructions. This is quicker than a visit, but sees
    /// leftovers too.
    pub fn may_have(&self, test: impl Fn(Op) -> bool) -> bool {
        self.insts.values().iter().any(|inst| test(inst.op))
    }

    /// The same for a loop.
    pub fn may_have_loop(&self) -> bool {
        self.regions.values().iter().any(|region| matches!(region.kind, RegionKind::Loop { .. }))
    }

    /// Whether a handle or an object goes in or out, directly or behind a pointer.
    pub fn passes_opaque(&self, pool: &Pool) -> bool {
        self.params.iter().chain([&self.result]).any(|&ty| match pool.ty(ty) {
            Type::Pointer(_, pointee) => pool.holds_opaque(pointee),
            _ => pool.holds_opaque(ty),
        })
    }

    /// Whether a region is a loop that nothing leaves.
    pub fn is_endless(&self, id: RegionId) -> bool {
        let RegionKind::Loop { body, .. } = self.regions[id].kind else { return false };
        let mut ends = false;
        self.visit_blocks(body, &mut |block| {
            // Regions inside a loop were opened after it, so theirs are the higher ids.
            ends |= match self.blocks[block].exit.kind {
                ExitKind::Break(region) => region <= id,
                ExitKind::Continue(region) => region < id,
                ExitKind::Return => true,
                ExitKind::Unreachable => false,
            };
        });
        !ends
    }

    /// Visits `block` and every block inside it, each before its children.
    pub fn visit_blocks(&self, block: BlockId, visit: &mut impl FnMut(BlockId)) {
        visit(block);
        for &value in &self.blocks[block].insts {
            if let Op::Region(region) = self[value].op {
                self.regions[region].blocks().into_iter().for_each(|inner| self.visit_blocks(inner, visit));
            }
        }
    }

    /// Visits every instruction in and under `block` in program order, a region before its content.
    pub fn visit_insts(&self, block: BlockId, visit: &mut impl FnMut(Value)) {
        for &value in &self.blocks[block].insts {
            visit(value);
            if let Op::Region(region) = self[value].op {
                self.regions[region].blocks().into_iter().for_each(|inner| self.visit_insts(inner, visit));
            }
        }
    }
}

impl Index<Value> for Function {
    type Output = Inst;
    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}
