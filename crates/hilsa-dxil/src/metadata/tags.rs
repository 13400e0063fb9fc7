//! The tags in DXIL's lists of tags and values, for those who write them and those who read them.

use hilsa_bitcode::Module;
use hilsa_core::Stage;

use crate::reflection::node::Node;

/// An entry point's properties.
pub(crate) mod entry {
    pub const FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_BYTES: u32 = 6;
    pub const ATTRIBUTE_BYTES: u32 = 7;
    pub const KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const NODE_LAUNCH: u32 = 13;
    pub const NODE_IS_PROGRAM_ENTRY: u32 = 14;
    pub const NODE_ID: u32 = 15;
    pub const NODE_LOCAL_ROOT_ARGUMENTS: u32 = 16;
    pub const NODE_SHARES_INPUT_OF: u32 = 17;
    pub const NODE_DISPATCH_GRID: u32 = 18;
    pub const NODE_MAX_RECURSION_DEPTH: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const NODE_MAX_DISPATCH_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// The properties of a node's input or output.
pub(crate) mod port {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_MAX_RECORDS_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE: u32 = 6;
}

/// The properties of a node's record.
pub(crate) mod record {
    pub const SIZE: u32 = 0;
    pub const DISPATCH_GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// A signature element's properties.
pub(crate) mod element {
    pub const STREAM: u32 = 0;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
}

/// A resource's properties.
pub(crate) mod resource {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const HAS_WIDE_ATOMICS: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

/// A field's annotation.
pub(crate) mod field {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
    pub const RESOURCE: u32 = 10;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

/// The attributes of functions.
pub(crate) mod attribute {
    pub const DENORMALS: &str = "fp32-denorm-mode";
    pub const WAVES_INCLUDE_HELPERS: &str = "waveops-include-helper-lanes";
}

/// The orders of a matrix.
pub(crate) const ROW_MAJOR: u32 = 1;
pub(crate) const COLUMN_MAJOR: u32 = 2;

/// Each starts a list of annotations.
pub(crate) const STRUCT_ANNOTATIONS: u32 = 0;
pub(crate) const FUNCTION_ANNOTATIONS: u32 = 1;
pub(crate) const PAYLOAD_ANNOTATIONS: u32 = 0;

/// Each has four bits in the access mask of a payload's field. The ray-generation stage stands for the caller.
pub(crate) const PAYLOAD_STAGES: [Stage; 4] = [Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::AnyHit];

/// What the lists that start with `tag` annotate, each with its annotation.
pub(crate) fn annotations<'m>(module: &'m Module, name: &str, tag: u32) -> impl Iterator<Item = (Node<'m>, Node<'m>)> {
    let lists = Node::named(module, name).filter(move |list| list.at(0).number() == Some(tag));
    lists.flat_map(|list| list.items().skip(1).step_by(2).zip(list.items().skip(2).step_by(2)))
}
