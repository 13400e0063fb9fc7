//! Turns a checked HLSL program into hilsa's IR.
//!
//! Only what the entry points and exports reach is lowered. Functions stay functions and variables stay in memory;
//! inlining and building SSA form are the optimiser's work. Every expression is lowered to a place, of which a plain
//! value is the simplest kind.

mod accesses;
mod aliasing;
mod argument_order;
mod branch;
mod builtins;
mod call;
mod context;
mod debug;
mod effects;
mod entry;
mod expr;
mod flatten;
mod foreign;
mod function;
mod markers;
mod numeric;
mod place;
mod roots;
mod statics;
mod stmt;
mod switch;
mod types;
mod unroll;

use hilsa_core::{Diagnostics, Dialect, EntryId, Reported};
use hilsa_describe::Description;
use hilsa_interface::Interface;
use hilsa_ir::debug::Detail;
use hilsa_ir::{Module, Pool};
use hilsa_sema::Program;

pub use crate::builtins::AvailabilityCheck;
use crate::context::Context;

hilsa_core::warnings! {
    ARGUMENT_ORDER: "argument-order", Own,
        "One argument of a call changes what another uses, so DXIL and SPIR-V give different results before HLSL 202x.";
}

/// What the command line says about lowering.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `-Gfa` or `-Gfp`.
    pub flow_control: Option<FlowControl>,
    /// How much a debugger is to learn of variables.
    pub debug: Detail,
}

/// The attribute that each `if` and `switch` without one is taken to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowControl {
    /// `[flatten]`.
    Avoid,
    /// `[branch]`.
    Prefer,
}

pub struct Lowered {
    pub module: Module,
    /// That of the description, with the descriptor heaps and device addresses that the code uses.
    pub interface: Interface,
    pub availability: AvailabilityCheck,
}

pub fn lower(
    program: &Program,
    description: Description,
    dialect: Dialect,
    options: Options,
    diagnostics: &mut Diagnostics,
) -> Result<Lowered, Reported> {
    let mut pool = Pool::default();
    pool.debug.detail = options.debug;
    let mut cx = Context::new(program, description, dialect, options, diagnostics);
    let entries = (0..program.entries.len() as u32).map(|index| cx.entry(&mut pool, EntryId(index))).collect();
    let exports = program.exports.iter().map(|&function| cx.export(&mut pool, function)).collect();
    cx.diagnostics.check()?;
    pool.input_maxima = entry::input_maxima(&cx.description.interface, &pool);
    let module = Module { pool, functions: cx.functions, entries, exports };
    let availability = AvailabilityCheck::new(program, &module, dialect);
    Ok(Lowered { module, interface: cx.description.interface, availability })
}
