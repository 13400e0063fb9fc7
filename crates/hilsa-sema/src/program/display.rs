//! Types as a shader's author would write them.

use std::fmt::{self, Display, Formatter};

use hilsa_core::{Access, ResourceKind, TextureShape};

use super::{Numeric, Qualifiers, Resource, Shape, TemplateArgument, Type, TypeId, Types};

/// Deeper template arguments are left out, since their text can grow exponentially.
const MAX_SHOWN_DEPTH: u8 = 6;

const QUALIFIER_KEYWORDS: [(Qualifiers, &str); 6] = [
    (Qualifiers::CONST, "const"),
    (Qualifiers::VOLATILE, "volatile"),
    (Qualifiers::ROW_MAJOR, "row_major"),
    (Qualifiers::COLUMN_MAJOR, "column_major"),
    (Qualifiers::UNORM, "unorm"),
    (Qualifiers::SNORM, "snorm"),
];

impl Types {
    pub fn display(&self, ty: TypeId) -> impl Display {
        Shown { types: self, ty, depth: 0 }
    }
}

impl Display for Numeric {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let name = self.scalar.name();
        match self.shape {
            Shape::Scalar => f.write_str(name),
            Shape::Vector(length @ ..=4) => write!(f, "{name}{length}"),
            Shape::Vector(length) => write!(f, "vector<{name}, {length}>"),
            Shape::Matrix { rows, columns } => write!(f, "{name}{rows}x{columns}"),
        }
    }
}

impl Resource {
    /// The name of the type, without template arguments.
    pub fn name(self) -> String {
        let (stem, shape) = match self.kind {
            ResourceKind::Texture(shape) => ("Texture", shape_name(shape)),
            ResourceKind::SampledTexture(shape) => ("vk::SampledTexture", shape_name(shape)),
            ResourceKind::FeedbackTexture(shape) => return format!("FeedbackTexture{}", shape_name(shape)),
            ResourceKind::AppendBuffer => return "AppendStructuredBuffer".into(),
            ResourceKind::ConsumeBuffer => return "ConsumeStructuredBuffer".into(),
            ResourceKind::SubpassInput { multisampled } => ("vk::SubpassInput", if multisampled { "MS" } else { "" }),
            ResourceKind::TypedBuffer => ("Buffer", ""),
            ResourceKind::StructuredBuffer => ("StructuredBuffer", ""),
            ResourceKind::ByteBuffer => ("ByteAddressBuffer", ""),
            ResourceKind::ConstantBuffer => ("ConstantBuffer", ""),
            ResourceKind::TextureBuffer => ("TextureBuffer", ""),
            ResourceKind::Sampler => ("SamplerState", ""),
            ResourceKind::ComparisonSampler => ("SamplerComparisonState", ""),
            ResourceKind::AccelerationStructure => ("RaytracingAccelerationStructure", ""),
        };
        let access = match self.access {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::Ordered => "RasterizerOrdered",
        };
        format!("{access}{stem}{shape}")
    }
}

fn shape_name(shape: TextureShape) -> &'static str {
    ["1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray"][shape as usize]
}

#[derive(Clone, Copy)]
struct Shown<'a> {
    types: &'a Types,
    ty: TypeId,
    depth: u8,
}

impl Shown<'_> {
    fn inner(self, ty: TypeId) -> Self {
        Self { ty, depth: self.depth + 1, ..self }
    }

    fn array(self, f: &mut Formatter) -> fmt::Result {
        self.inner(self.types.innermost(self.ty).unqualified()).fmt(f)?;
        let mut ty = self.ty;
        while let Type::Array(element, length) = self.types.get(ty) {
            match length {
                Some(length) => write!(f, "[{length}]")?,
                None => f.write_str("[]")?,
            }
            ty = element;
        }
        Ok(())
    }

    fn arguments(self, f: &mut Formatter, arguments: &[TemplateArgument]) -> fmt::Result {
        for (index, argument) in arguments.iter().enumerate() {
            f.write_str(if index == 0 { "<" } else { ", " })?;
            match *argument {
                TemplateArgument::Type(ty) if self.depth < MAX_SHOWN_DEPTH => self.inner(ty).fmt(f)?,
                TemplateArgument::Value(value) => value.fmt(f)?,
                _ => f.write_str("...")?,
            }
        }
        f.write_str(if arguments.is_empty() { "" } else { ">" })
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (_, keyword) in QUALIFIER_KEYWORDS.iter().filter(|row| self.ty.qualifiers().contains(row.0)) {
            write!(f, "{keyword} ")?;
        }
        let heap = |samplers| if samplers { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
        match self.types.get(self.ty) {
            Type::Error => f.write_str("<error>"),
            Type::Void => f.write_str("void"),
            Type::String => f.write_str("string"),
            Type::Numeric(numeric) => numeric.fmt(f),
            Type::Array(..) => self.array(f),
            Type::Struct(id) if self.types.structs[id].name.base.is_empty() => f.write_str("(unnamed struct)"),
            Type::Struct(id) => {
                self.types.structs[id].name.fmt(f)?;
                self.arguments(f, &self.types.structs[id].template_arguments)
            }
            Type::Enum(id) if self.types.enums[id].name.base.is_empty() => f.write_str("(unnamed enum)"),
            Type::Enum(id) => self.types.enums[id].name.fmt(f),
            Type::Resource(resource) => {
                f.write_str(&resource.name())?;
                self.arguments(f, resource.element.map(TemplateArgument::Type).as_slice())
            }
            Type::Handle(_) => f.write_str("__hlsl_resource_t"),
            Type::Patch { output, element, count } => {
                write!(f, "{}Patch<{}, {count}>", if output { "Output" } else { "Input" }, self.inner(element))
            }
            Type::Stream(topology, element) => write!(f, "{}<{}>", topology.template_name(), self.inner(element)),
            Type::RayQuery { ray_flags, query_flags: 0 } => write!(f, "RayQuery<{ray_flags}>"),
            Type::RayQuery { ray_flags, query_flags } => write!(f, "RayQuery<{ray_flags}, {query_flags}>"),
            Type::HitObject => f.write_str("dx::HitObject"),
            Type::Node(kind, record) => {
                f.write_str(kind.type_name())?;
                self.arguments(f, record.map(TemplateArgument::Type).as_slice())
            }
            Type::Slices { texture, .. } => write!(f, "slice of {}", self.inner(texture)),
            Type::Heap { samplers } => f.write_str(heap(samplers)),
            Type::HeapEntry { samplers } => write!(f, "element of {}", heap(samplers)),
            Type::BufferPointer { pointee, .. } => write!(f, "vk::BufferPointer<{}>", self.inner(pointee)),
            Type::Spirv(id) => write!(f, "vk::SpirvType<{}, ...>", self.types.spirv[id].opcode),
            Type::SpirvConstant { ty, bits, .. } => write!(f, "vk::integral_constant<{}, {bits}>", self.inner(ty)),
            Type::SpirvResult(ty) => write!(f, "vk::ext_result_id<{}>", self.inner(ty)),
            Type::Subobject(kind) => f.write_str(kind.name()),
        }
    }
}
