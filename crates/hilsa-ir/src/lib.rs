//! The structured SSA form of the hilsa HLSL compiler.
//!
//! A [`Function`] is a tree. A [`Block`] is a list of instructions and one [`Exit`]. An instruction may be a
//! [`Region`] (a scope, `if`, `switch` or loop), which owns blocks and yields values. An exit names the region that it
//! leaves, which may be any that encloses it. There are no phi nodes and no jumps:
//!
//! ```text
//! loop @1 (%i = 0u32, %sum = 0.0f32) -> (%total) {
//!   %more = lt %i, %n
//!   if @2 %more { break @2 } else { break @1 %sum }
//!   ...
//!   continue @1 %next, %added
//! }
//! ```
//!
//! A value is visible from its instruction to the end of its block, nested regions included; only a region's results
//! get out. Constants and the other [floating](Op::is_floating) values belong to no block and are visible everywhere.
//!
//! Aggregates are values like any other, whatever their size. Memory is reached through typed pointers, which are
//! never stored, selected or yielded. The IR holds no layouts: a back end finds the layout behind a pointer by
//! following it to its resource or varying in the shader's interface, whose struct members match the IR's fields.

mod builder;
mod constant;
pub mod debug;
mod expand;
mod function;
mod location;
mod module;
mod op;
mod rewrite;
pub mod text;
mod texture;
mod types;
mod verify;

pub use builder::{Builder, KnownBits, Memory};
pub use constant::{ConstId, Constant};
pub use expand::expand_math;
pub use function::{
    Block, BlockId, Case, Exit, ExitKind, Flags, Function, Hint, Inst, Region, RegionId, RegionKind, Value,
};
pub use location::{Location, Scope, ScopeId};
pub use module::{
    Entry, Export, Foreign, ForeignOperand, FunctionId, Global, GlobalId, MemberDecoration, Module, Pool,
};
pub use op::{Effect, Op};
pub use rewrite::{Rewrite, Rewriter, rewrite};
pub use texture::TextureArgs;
pub use types::{Field, Object, Space, Struct, StructId, Type, TypeId};
pub use verify::{Malformed, verify, verify_module};

/// A short list of values, such as the operands of an instruction.
pub type Values = smallvec::SmallVec<[Value; 4]>;
