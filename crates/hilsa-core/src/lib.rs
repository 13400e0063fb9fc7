//! The vocabulary that every part of the hilsa HLSL compiler shares.
//!
//! Nothing here knows HLSL's syntax or a binary format. It holds what two distant crates must agree on: places in
//! the source, diagnostics, scalar types and their arithmetic, the operations of a GPU, and the kinds of resource.

mod arena;
mod code;
mod diagnostic;
mod dialect;
pub mod eval;
pub mod feature;
mod legacy;
mod node;
pub mod op;
mod resource;
mod scalar;
mod sources;
pub mod stack;
mod target;

pub use arena::{Arena, Id, SideTable};
pub use code::Code;
pub use diagnostic::{
    Diagnostic, DiagnosticKind, Diagnostics, PragmaState, Pragmas, Reported, Severity, Span, Warning, WarningClass,
    WarningPolicy,
};
pub use dialect::{Dialect, LanguageVersion, Majorness, ShaderModel, Stage, Stages};
pub use feature::Feature;
pub use legacy::Legacy;
pub use node::{NodeKind, NodeLaunch};
pub use resource::{Access, EntryId, ResourceClass, ResourceId, ResourceKind, SpecConstantId, TextureShape, VaryingId};
pub use scalar::{MAX_LANES, Number, Scalar};
pub use sources::{Location, Sources};
pub use target::{BindingModel, Linkage, Target, TargetInfo};
