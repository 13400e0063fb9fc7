//! Gives HLSL its meaning: names, types, overloads, templates, constants and every language check.
//!
//! The result is a [`Program`], a typed tree in which nothing is left implicit.

pub mod builtins;
mod check;
mod program;
mod warnings;

pub use check::{Faulty, check};
pub use program::*;
pub use warnings::WARNINGS;

/// What the command line says about checking, beyond the [`Dialect`](hilsa_core::Dialect).
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-E`, which a library does not use.
    pub entry: String,
    /// A file without that function is checked as a header.
    pub entry_is_optional: bool,
    /// `-default-linkage external`: a library exports every function that is not `static`.
    pub export_by_default: bool,
    /// `-exports`: each name that a library is to offer, with the function's own. If empty, the source decides.
    pub exports: Vec<(String, String)>,
    /// `-export-shaders-only`.
    pub export_shaders_only: bool,
    /// `-Gec`: constants of `$Globals` and of buffer blocks can be written to, as in HLSL 2016 effects.
    pub writable_uniforms: bool,
    /// `-fhlsl-strict-availability`.
    pub strict_availability: bool,
}
