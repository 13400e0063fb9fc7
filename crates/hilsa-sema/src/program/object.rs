//! What describes the built-in object types.

use hilsa_core::{Access, Number, ResourceClass, ResourceKind};

use super::{ScalarType, TypeId};

/// A texture, buffer or sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    pub access: Access,
    /// With its qualifiers. Samplers, byte buffers, feedback maps and acceleration structures have none.
    pub element: Option<TypeId>,
    /// The sample count of `Texture2DMS<T, N>`, or the type of a feedback map (0 for the minimum level, 1 for the
    /// regions used). Otherwise zero.
    pub detail: u32,
}

impl Resource {
    pub fn class(self) -> ResourceClass {
        self.kind.class(self.access)
    }

    /// The attributes of the handle that such a resource holds.
    pub fn attributes(self) -> HandleAttributes {
        HandleAttributes {
            class: self.class(),
            contained: self.element,
            is_rov: self.access == Access::Ordered,
            raw_buffer: self.kind.is_structured() || self.kind == ResourceKind::ByteBuffer,
            row_access: self.kind == ResourceKind::TypedBuffer,
        }
    }
}

/// The `[[hlsl::...]]` attributes of a `__hlsl_resource_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HandleAttributes {
    pub class: ResourceClass,
    pub contained: Option<TypeId>,
    pub is_rov: bool,
    pub raw_buffer: bool,
    pub row_access: bool,
}

impl HandleAttributes {
    /// The built-in resource that behaves like such a handle.
    pub fn resource(self) -> Resource {
        let kind = match (self.class, self.contained) {
            (ResourceClass::Sampler, _) => ResourceKind::Sampler,
            (ResourceClass::CBuffer, _) => ResourceKind::ConstantBuffer,
            (_, None) if self.row_access => ResourceKind::TypedBuffer,
            (_, None) => ResourceKind::ByteBuffer,
            (_, Some(_)) if self.raw_buffer => ResourceKind::StructuredBuffer,
            (_, Some(_)) => ResourceKind::TypedBuffer,
        };
        let access = match self.class {
            ResourceClass::Uav if self.is_rov => Access::Ordered,
            ResourceClass::Uav => Access::ReadWrite,
            _ => Access::Read,
        };
        let row = (kind == ResourceKind::TypedBuffer).then(|| TypeId::vector(ScalarType::Float, 4));
        Resource { kind, access, element: self.contained.or(row), detail: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StreamTopology {
    Point,
    Line,
    Triangle,
}

impl StreamTopology {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Point, Self::Line, Self::Triangle].into_iter().find(|it| it.template_name() == name)
    }

    pub fn template_name(self) -> &'static str {
        match self {
            Self::Point => "PointStream",
            Self::Line => "LineStream",
            Self::Triangle => "TriangleStream",
        }
    }
}

/// A type spelled as a SPIR-V instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvType {
    pub opcode: u32,
    /// Size and alignment in bytes; an opaque type has none.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
    pub capabilities: Vec<u32>,
    pub extensions: Vec<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOperand {
    Type(TypeId),
    /// The id of a constant.
    Constant(Number),
    Literal(Number),
}

/// The parts of a ray-tracing state object that a library can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SubobjectKind {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    SubobjectToExportsAssociation,
    RaytracingShaderConfig,
    RaytracingPipelineConfig,
    RaytracingPipelineConfig1,
    TriangleHitGroup,
    ProceduralPrimitiveHitGroup,
}
