//! The names that DXC gives to types. SPIRV-Reflect hands them to engines, which look some up.

use hilsa_core::{Access, Scalar};
use hilsa_interface::{LayoutId, Layouts, Placement, Resource, View, declared_name};
use spirv::{Dim, Op as Opcode, Word};

use super::ModuleEmitter;
use super::buffers::BlockContent;
use super::resources::type_name;

const SCALARS: [&str; Scalar::ALL.len()] = [
    "bool",
    "min16int",
    "short",
    "int",
    "int64",
    "min16uint",
    "ushort",
    "uint",
    "uint64",
    "min16float",
    "half",
    "float",
    "double",
];

impl ModuleEmitter<'_> {
    /// A type that is declared once, and named then.
    pub(super) fn named_type(&mut self, opcode: Opcode, operands: &[Word], name: &str) -> Word {
        let first_new = self.out.bound();
        let ty = self.out.ty(opcode, operands);
        if ty >= first_new {
            self.out.name(ty, name);
        }
        ty
    }
}

pub(super) fn image(dim: Dim, is_arrayed: bool) -> String {
    let shape = match dim {
        Dim::Dim1D => "1d",
        Dim::Dim2D => "2d",
        Dim::Dim3D => "3d",
        Dim::DimCube => "cube",
        Dim::DimBuffer => "buffer",
        _ => "subpass",
    };
    ["type.", shape, if is_arrayed { ".image.array" } else { ".image" }].concat()
}

/// What follows `type.` in the name of a buffer's struct.
pub(super) fn block(layouts: &Layouts, resource: &Resource, content: BlockContent) -> String {
    let layout = match content {
        BlockContent::Counter => return "ACSBuffer.counter".into(),
        BlockContent::Words(_) if resource.access == Access::Read => return "ByteAddressBuffer".into(),
        BlockContent::Words(_) => return "RWByteAddressBuffer".into(),
        BlockContent::Data(layout) => layout,
    };
    let element = match layouts.view(layout) {
        View::Array { element, length: None, .. } => element_name(layouts, element),
        _ => declared_name(&layouts[layout].name).into(),
    };
    let is_plain = resource.vulkan.is_plain_struct;
    match resource.placement {
        Placement::ShaderRecord if resource.is_block => format!("ShaderRecordBufferKHR.{}", resource.name),
        _ if resource.is_block => resource.name.to_string(),
        Placement::ShaderRecord if is_plain => format!("ShaderRecordBufferKHR.{element}"),
        Placement::PushConstant if is_plain => format!("PushConstant.{element}"),
        _ => format!("{}.{element}", type_name(resource)),
    }
}

/// As in `v4float` and `mat3v4float`. An array has no name.
fn element_name(layouts: &Layouts, layout: LayoutId) -> String {
    match layouts.view(layout) {
        View::Scalar(scalar) => SCALARS[scalar as usize].into(),
        View::Vector { scalar, lanes, .. } => format!("v{lanes}{}", SCALARS[scalar as usize]),
        View::Matrix(it) => format!("mat{}v{}{}", it.rows, it.columns, SCALARS[it.scalar as usize]),
        View::Struct(_) => declared_name(&layouts[layout].name).into(),
        View::Array { .. } => String::new(),
    }
}
