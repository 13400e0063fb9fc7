//! The data of reflection. Its JSON has the same fields, with lower-case words for the enums.

use std::sync::Arc;

use hilsa_core::{Access, Majorness, NodeLaunch, Number, ResourceClass, ResourceKind, Scalar, Stage, Target};
use hilsa_interface::{Interpolation, Placement, SystemValue};
use serde::Serialize;

use crate::{RootSignature, names};

/// All that a host program needs to know of a compiled shader or library.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// Always [`FORMAT_VERSION`](crate::FORMAT_VERSION).
    pub format_version: u32,
    #[serde(serialize_with = "names::word")]
    pub target: Target,
    pub entry_points: Vec<EntryPoint>,
    /// In order of declaration, unused ones too. Push constants are among them.
    pub resources: Vec<Resource>,
    pub specialization_constants: Vec<SpecializationConstant>,
    /// The `static const` numbers outside functions and templates, and the values of enums that have no name.
    pub constants: Vec<Constant>,
    pub enums: Vec<Enum>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    pub name: String,
    #[serde(serialize_with = "names::word")]
    pub stage: Stage,
    /// For compute, mesh and amplification shaders, and nodes.
    pub thread_group_size: Option<[u32; 3]>,
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    /// A ray's payload, a callable shader's parameter or a mesh shader's payload.
    pub payload: Option<Arc<Type>>,
    pub hit_attributes: Option<Arc<Type>>,
    pub root_signature: Option<RootSignature>,
    pub node: Option<Node>,
}

/// An entry point's place in a work graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Node {
    #[serde(serialize_with = "names::word")]
    pub launch: NodeLaunch,
    pub id: NodeId,
    pub is_program_entry: bool,
    pub dispatch_grid: Option<[u32; 3]>,
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub input: Option<NodePort>,
    pub outputs: Vec<NodePort>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// A node's input or output.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NodePort {
    /// The node that an output leads to; of an array, the first.
    pub target: Option<NodeId>,
    /// `None` if its records are empty.
    pub record: Option<Arc<Type>>,
    pub max_records: Option<u32>,
}

/// A stage's input or output that has a semantic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StageVariable {
    /// The path in the source, such as `input.uv`.
    pub name: String,
    /// Without its index.
    pub semantic: String,
    pub semantic_index: u32,
    #[serde(serialize_with = "names::optional_word")]
    pub system_value: Option<SystemValue>,
    #[serde(serialize_with = "names::word")]
    pub scalar: Scalar,
    /// One unless it is a matrix.
    pub rows: u8,
    pub columns: u8,
    /// Outermost first, without the one over vertices or primitives.
    pub array_extents: Vec<u32>,
    pub rate: Rate,
    #[serde(serialize_with = "names::optional_word")]
    pub interpolation: Option<Interpolation>,
    /// Vulkan's location, or the register of DXIL's signature. `None` for most system values.
    pub location: Option<u32>,
    pub component: u32,
    /// A geometry shader's output stream.
    pub stream: u8,
}

/// What a stage variable has one value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rate {
    Invocation,
    /// Each vertex or control point of a primitive, patch or mesh.
    Vertex,
    Primitive,
    Patch,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// For a member of a struct instance, its path: `material.layers.0.albedo`.
    pub name: String,
    #[serde(serialize_with = "names::word")]
    pub kind: ResourceKind,
    #[serde(serialize_with = "names::word")]
    pub access: Access,
    #[serde(serialize_with = "names::word")]
    pub class: ResourceClass,
    #[serde(serialize_with = "names::word")]
    pub placement: Placement,
    /// `None` for push constants, and in DXIL where the source names no register and the compiler needed none.
    pub binding: Option<Binding>,
    /// Where a structured buffer's counter is bound, if it has one.
    pub counter_binding: Option<Binding>,
    /// The number of descriptors, or `None` if unbounded.
    pub count: Option<u32>,
    /// Whether the source chose the binding.
    pub explicit: bool,
    /// Whether the compiled code refers to it.
    pub used: bool,
    /// What a texture or typed buffer gives.
    pub texel: Option<Texel>,
    /// The argument of `vk::image_format`.
    pub image_format: Option<&'static str>,
    pub input_attachment_index: Option<u32>,
    /// A constant buffer's struct, or a structured buffer's array without a length.
    pub contents: Option<Arc<Type>>,
}

/// A register and its space, or a Vulkan binding and its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Binding {
    pub slot: u32,
    pub space: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Texel {
    #[serde(serialize_with = "names::word")]
    pub scalar: Scalar,
    pub components: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpecializationConstant {
    pub name: String,
    pub id: u32,
    #[serde(serialize_with = "names::word")]
    pub scalar: Scalar,
    #[serde(serialize_with = "names::number")]
    pub default: Number,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Constant {
    /// With its namespaces and structs, unless it is in an [`Enum`].
    pub name: String,
    #[serde(serialize_with = "names::word")]
    pub scalar: Scalar,
    #[serde(serialize_with = "names::number")]
    pub value: Number,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Enum {
    pub name: String,
    #[serde(serialize_with = "names::word")]
    pub scalar: Scalar,
    pub enumerators: Vec<Constant>,
}

/// A type as it lies in a buffer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Type {
    /// As HLSL spells it, without array extents.
    pub name: String,
    /// Under Direct3D's constant-buffer rule, this ends at the last value, and later members may use the rest of the row.
    pub size: u32,
    pub alignment: u32,
    #[serde(flatten)]
    pub kind: TypeKind,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TypeKind {
    /// A `bool` takes four bytes.
    Scalar {
        #[serde(serialize_with = "names::word")]
        scalar: Scalar,
    },
    Vector {
        #[serde(serialize_with = "names::word")]
        scalar: Scalar,
        components: u16,
    },
    Matrix {
        #[serde(serialize_with = "names::word")]
        scalar: Scalar,
        rows: u16,
        columns: u16,
        #[serde(serialize_with = "names::word")]
        majorness: Majorness,
        /// The distance between rows if row-major, else between columns.
        stride: u32,
    },
    Array {
        length: Option<u32>,
        stride: u32,
        element: Arc<Type>,
    },
    /// In order of declaration, without members that take no room.
    Struct {
        members: Vec<Member>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// For a base, its type's name; for bit-fields, the first one's.
    pub name: String,
    /// From the start of the struct that holds it directly.
    pub offset: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_base: bool,
    /// If there are any, the member is the integer that they share.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bit_fields: Vec<BitField>,
    #[serde(rename = "type")]
    pub ty: Arc<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BitField {
    pub name: String,
    pub first_bit: u8,
    pub width: u8,
}

impl Reflection {
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name == name)
    }

    pub fn push_constants(&self) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.placement == Placement::PushConstant)
    }
}

impl Type {
    /// A struct's members; none for any other type.
    pub fn members(&self) -> &[Member] {
        match &self.kind {
            TypeKind::Struct { members } => members,
            _ => &[],
        }
    }

    /// The type as a declaration has it: `row_major float3x4[2]`.
    pub fn spelling(&self) -> String {
        let (mut ty, mut extents) = (self, String::new());
        while let TypeKind::Array { length, element, .. } = &ty.kind {
            extents += &length.map_or("[]".into(), |length| format!("[{length}]"));
            ty = element;
        }
        let keyword = match ty.kind {
            TypeKind::Matrix { majorness: Majorness::Row, .. } => "row_major ",
            TypeKind::Matrix { .. } => "column_major ",
            _ => "",
        };
        format!("{keyword}{}{extents}", if ty.name.is_empty() { "struct" } else { &ty.name })
    }
}

/// How many runs of adjacent elements a matrix has, and how long each is.
pub(crate) fn matrix_vectors(rows: u16, columns: u16, majorness: Majorness) -> (u32, u32) {
    match majorness {
        Majorness::Row => (rows.into(), columns.into()),
        Majorness::Column => (columns.into(), rows.into()),
    }
}
