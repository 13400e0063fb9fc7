//! The SPIR-V back end of the hilsa HLSL compiler.

mod options;

pub use options::{DebugOptions, Options, TargetEnv};

/// The warnings that this crate gives.
pub const WARNINGS: &[&hilsa_core::Warning] = &[];
