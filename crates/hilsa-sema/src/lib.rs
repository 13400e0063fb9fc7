//! Gives HLSL its meaning: names, types, overloads, templates, constants and every language check.
//!
//! The result is a [`Program`], a typed tree in which nothing is left implicit. [`select_roots`] then chooses what of
//! it is compiled.

pub mod builtins;
mod check;
pub mod observer;
mod program;
mod roots;
mod suggest;
mod warnings;

pub use check::{Bodies, Checkpoint, Faulty, check, check_observed, check_reusing};
pub use program::*;
pub use roots::{RootOptions, select_roots};
pub use warnings::WARNINGS;

/// What the command line says about checking, beyond the [`Dialect`](hilsa_core::Dialect).
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-Gec`: constants of `$Globals` and of buffer blocks can be written to, as in HLSL 2016 effects.
    pub writable_uniforms: bool,
    /// Whether to fill [`Program::constants`], which only reflection reads.
    pub list_constants: bool,
}

impl Options {
    /// Stands for what checking depends on besides the tokens and the policy for warnings.
    pub fn digest(&self, dialect: hilsa_core::Dialect) -> hilsa_syntax::Digest {
        hilsa_syntax::Digest::of(format!("{self:?}{:?}", check::as_told(dialect)))
    }
}
