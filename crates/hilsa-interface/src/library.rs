//! What a ray-tracing library declares beside its functions.

use hilsa_core::{Span, Stages};

use crate::RootSignatureText;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subobject {
    pub name: Box<str>,
    pub kind: SubobjectKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    GlobalRootSignature(RootSignatureText),
    LocalRootSignature(RootSignatureText),
    Association {
        subobject: Box<str>,
        exports: Vec<Box<str>>,
    },
    ShaderConfig {
        max_payload_bytes: u32,
        max_attribute_bytes: u32,
    },
    /// With flags, a `RaytracingPipelineConfig1`.
    PipelineConfig {
        max_recursion_depth: u32,
        flags: Option<u32>,
    },
    /// A shader that the group lacks has an empty name.
    HitGroup {
        procedural: bool,
        any_hit: Box<str>,
        closest_hit: Box<str>,
        intersection: Box<str>,
    },
}

/// A struct marked `[raypayload]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PayloadType {
    /// The name of the IR's struct.
    pub name: Box<str>,
    /// One for each storage slot.
    pub fields: Vec<PayloadAccess>,
}

/// Who may touch a field of a ray's payload. `caller` is given as the ray-generation stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PayloadAccess {
    pub read: Stages,
    pub write: Stages,
}
