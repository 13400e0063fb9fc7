//! The tags in DXIL's lists of tags and values, for those who write them and those who read them.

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
    pub const WAVE_SIZE_RANGE: u32 = 23;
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

/// Starts the list of annotated structs.
pub(crate) const STRUCT_ANNOTATIONS: u32 = 0;
