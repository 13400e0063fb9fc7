//! The checked program: what a shader means, with no language rule left to apply.
//!
//! Templates are instantiated, overloads chosen and conversions spelled out. All nodes of all functions lie in the
//! flat arenas of one [`Program`]. A program is only handed out if it has no errors, so [`Type::Error`] and literal
//! types are never met on the way down from a declaration.

mod attribute;
mod build;
mod decl;
mod display;
mod expr;
mod leaves;
mod literal;
mod numeric;
mod object;
mod record;
mod stmt;
mod types;
mod verify;
mod walk;

use std::ops::Index;

pub use attribute::*;
pub use decl::*;
pub use expr::*;
use hilsa_core::{Arena, Span};
pub use numeric::*;
pub use object::*;
pub use record::*;
pub use stmt::*;
pub use types::*;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub types: Types,
    /// In declaration order, with static members and static locals among them.
    pub globals: Arena<Global>,
    /// The `cbuffer` and `tbuffer` blocks, in declaration order.
    pub blocks: Arena<Block>,
    pub functions: Arena<Function>,
    /// The parameters and local variables of all functions.
    pub locals: Arena<Local>,
    pub exprs: Arena<Expr>,
    pub stmts: Arena<Stmt>,
    pub strings: Arena<Box<str>>,
    /// The function named by `-E`, or in a library every defined function with a `[shader]` attribute.
    pub entries: Vec<EntryPoint>,
    /// The defined functions that a library offers, entry points aside.
    pub exports: Vec<FunctionId>,
    pub subobjects: Vec<Subobject>,
    /// In declaration order, if the options ask for them.
    pub constants: Vec<NamedConstant>,
    /// As [`Function::calls`], for the initializers of globals.
    pub(crate) initializer_calls: Vec<(FunctionId, Span)>,
    /// As [`Function::builtin_calls`], for the same.
    pub(crate) initializer_builtin_calls: Vec<ExprId>,
    pub(crate) expr_lists: Vec<ExprId>,
    pub(crate) stmt_lists: Vec<StmtId>,
}

macro_rules! index_by {
    ($($id:ty => $arena:ident: $item:ty),*) => {$(
        impl Index<$id> for Program {
            type Output = $item;
            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$arena[id]
            }
        }
    )*};
}

index_by!(
    GlobalId => globals: Global,
    BlockId => blocks: Block,
    FunctionId => functions: Function,
    LocalId => locals: Local,
    ExprId => exprs: Expr,
    StmtId => stmts: Stmt,
    StringId => strings: Box<str>
);

macro_rules! list_of {
    ($(#[$doc:meta] $list:ident => $pool:ident: $item:ty),*) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $list {
            start: u32,
            end: u32,
        }

        impl $list {
            /// Appends `items` to the program's pool.
            pub fn new(program: &mut Program, items: &[$item]) -> Self {
                let start = program.$pool.len() as u32;
                program.$pool.extend_from_slice(items);
                Self { start, end: program.$pool.len() as u32 }
            }
        }

        impl Index<$list> for Program {
            type Output = [$item];
            #[inline]
            fn index(&self, list: $list) -> &[$item] {
                &self.$pool[list.start as usize..list.end as usize]
            }
        }
    )*};
}

list_of!(
    /// A run of expressions; `program[list]` is their ids.
    ExprList => expr_lists: ExprId,
    /// A run of statements; `program[list]` is their ids.
    StmtList => stmt_lists: StmtId
);
