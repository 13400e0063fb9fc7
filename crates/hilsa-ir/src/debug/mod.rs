//! What a debugger needs to know of source variables.
//!
//! Variables are no part of the code. An instruction's location names a [`State`], which says for that point of the
//! source what holds each variable's value. A state keeps nothing alive and no pass reads one, so the code is the same
//! with and without them. Wherever a pass moves an instruction, its state stays true of its line, and a value that is
//! gone or out of reach there makes its variable unavailable.
//!
//! ```text
//! float a = x * 2;      %a = mul %x, 2       at state 0
//! float b = a;                               state 1: a is %a    state 2: b is %a
//! return b + 1;         %r = add %a, 1       at state 2
//! ```
//!
//! Lowering records the states, the rewriter carries them from each function to its copy, and [`track`] turns them
//! into the updates that a back end writes between its instructions.

mod history;
mod replay;
mod source;
mod track;
mod witness;

pub use history::{Binding, Change, History, Origin, State, StateId};
pub use replay::Assignment;
pub(crate) use replay::Replay;
pub use source::{
    CallId, Context, DebugInfo, Declaration, Detail, InlinedCall, LexicalScope, MAX_COMPONENTS, Member, ScopeId,
    Signature, SourceGlobal, SourceType, SourceTypeId, TypeKind, Variable, VariableId,
};
pub use track::{CodeBlock, Holder, Step, Update, track};
pub(crate) use witness::Witnesses;
