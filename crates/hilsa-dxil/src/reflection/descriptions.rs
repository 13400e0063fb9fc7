//! The structs of `d3d12shader.h`. Enumerations are plain numbers here.

use std::ffi::c_char;

/// The address of a string that the reflection object owns, or null.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Name(usize);

impl From<&std::ffi::CString> for Name {
    fn from(text: &std::ffi::CString) -> Self {
        Self(<*const c_char>::expose_provenance(text.as_ptr()))
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ParameterDesc {
    pub name: Name,
    pub semantic_index: u32,
    pub register: u32,
    pub system_value: u32,
    pub component_type: u32,
    pub mask: u8,
    /// For an input, the components that are read. For an output, those that are never written.
    pub read_write_mask: u8,
    pub stream: u32,
    pub min_precision: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BufferDesc {
    pub name: Name,
    pub kind: u32,
    pub variables: u32,
    pub size: u32,
    pub flags: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct VariableDesc {
    pub name: Name,
    pub offset: u32,
    pub size: u32,
    pub flags: u32,
    pub default_value: usize,
    pub start_texture: u32,
    pub texture_size: u32,
    pub start_sampler: u32,
    pub sampler_size: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct TypeDesc {
    pub class: u32,
    pub scalar: u32,
    pub rows: u32,
    pub columns: u32,
    pub elements: u32,
    pub members: u32,
    pub offset: u32,
    pub name: Name,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BindDesc {
    pub name: Name,
    pub kind: u32,
    pub register: u32,
    pub count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    /// For a structured buffer, its stride.
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

#[repr(C)]
#[derive(Default)]
pub struct ShaderDesc {
    pub version: u32,
    pub creator: Name,
    pub flags: u32,
    pub buffers: u32,
    pub resources: u32,
    pub inputs: u32,
    pub outputs: u32,
    /// From `InstructionCount` to `EmitInstructionCount`.
    pub counts: [u32; 19],
    pub output_topology: u32,
    pub max_output_vertices: u32,
    pub input_primitive: u32,
    pub patch_constants: u32,
    pub instances: u32,
    pub control_points: u32,
    pub output_primitive: u32,
    pub partitioning: u32,
    pub domain: u32,
    /// Barriers, atomic operations and texture stores.
    pub later_counts: [u32; 3],
}

#[repr(C)]
#[derive(Default)]
pub struct LibraryDesc {
    pub creator: Name,
    pub flags: u32,
    pub functions: u32,
}

#[repr(C)]
#[derive(Default)]
pub struct FunctionDesc {
    pub version: u32,
    pub creator: Name,
    pub flags: u32,
    pub buffers: u32,
    pub resources: u32,
    /// From `InstructionCount` to `BitwiseInstructionCount`.
    pub counts: [u32; 21],
    pub min_feature_level: u32,
    pub requirements: u64,
    pub name: Name,
    pub parameters: i32,
    /// Whether it has a result, and code for Direct3D 9's vertex and pixel stages.
    pub properties: [i32; 3],
}

/// The counters of `dx.counters` whose sum is each of [`ShaderDesc::counts`].
pub const COUNTS: [&[&str]; 19] = [
    &["insts"],
    &[],
    &["array_local_bytes", "array_static_bytes", "array_tgsm_bytes"],
    &[],
    &[],
    &["tex_norm"],
    &["tex_load"],
    &["tex_cmp"],
    &["tex_bias"],
    &["tex_grad"],
    &["floats"],
    &["ints"],
    &["uints"],
    &[],
    &["branches"],
    &[],
    &["array_local_ldst", "array_static_ldst", "array_tgsm_ldst"],
    &["gs_cut"],
    &["gs_emit"],
];

pub const LATER_COUNTS: [&[&str]; 3] = [&["barrier"], &["atomic"], &["tex_store"]];
