//! Where a row is found: in a namespace, or as a method of certain objects.

use bitflags::bitflags;
use hilsa_core::{Access, NodeKind, ResourceKind, TextureShape};

use crate::{Resource, Type, TypeId, Types};

bitflags! {
    /// One object is one kind and, if it is a texture, one shape. A row belongs to it if the row's set has both.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Owners: u64 {
        const D1 = 1 << TextureShape::D1 as u32;
        const D1_ARRAY = 1 << TextureShape::D1Array as u32;
        const D2 = 1 << TextureShape::D2 as u32;
        const D2_ARRAY = 1 << TextureShape::D2Array as u32;
        const D2_MS = 1 << TextureShape::D2Ms as u32;
        const D2_MS_ARRAY = 1 << TextureShape::D2MsArray as u32;
        const D3 = 1 << TextureShape::D3 as u32;
        const CUBE = 1 << TextureShape::Cube as u32;
        const CUBE_ARRAY = 1 << TextureShape::CubeArray as u32;

        const TEXTURE = 1 << 9;
        const COMBINED_TEXTURE = 1 << 10;
        const RW_TEXTURE = 1 << 11;
        const FEEDBACK_TEXTURE = 1 << 12;
        /// `texture.mips` or `texture.sample`.
        const SLICES = 1 << 13;
        /// One of those slices.
        const SLICE = 1 << 14;
        const SUBPASS = 1 << 15;
        const SUBPASS_MS = 1 << 16;
        const TYPED_BUFFER = 1 << 17;
        const STRUCTURED = 1 << 18;
        const RW_STRUCTURED = 1 << 19;
        const APPEND = 1 << 20;
        const CONSUME = 1 << 21;
        const BYTES = 1 << 22;
        const RW_BYTES = 1 << 23;
        const STREAM = 1 << 24;
        const RAY_QUERY = 1 << 25;
        const BUFFER_POINTER = 1 << 26;
        const GLOBAL = 1 << 27;
        const VK = 1 << 28;
        const DX = 1 << 29;
        /// What follows `dx::HitObject::`.
        const HIT_OBJECT_TYPE = 1 << 30;
        const HIT_OBJECT = 1 << 31;
        /// The one input record of a thread, or of a dispatch that only reads it.
        const INPUT_RECORD = 1 << 32;
        const SHARED_INPUT_RECORD = 1 << 33;
        const INPUT_RECORDS = 1 << 34;
        const EMPTY_INPUT = 1 << 35;
        const NODE_OUTPUT = 1 << 36;
        const EMPTY_OUTPUT = 1 << 37;
        const OUTPUT_ARRAY = 1 << 38;
        const OUTPUT_RECORDS = 1 << 39;
    }
}

impl Owners {
    pub const SHAPES: Self = Self::from_bits_retain(Self::TEXTURE.bits() - 1);
    pub const NAMESPACES: Self = Self::GLOBAL.union(Self::VK).union(Self::DX).union(Self::HIT_OBJECT_TYPE);
    pub const CUBES: Self = Self::CUBE.union(Self::CUBE_ARRAY);
    pub const MULTISAMPLED: Self = Self::D2_MS.union(Self::D2_MS_ARRAY);

    pub fn of(types: &Types, object: TypeId) -> Option<Self> {
        match types.get(object) {
            Type::Resource(resource) => Some(Self::kind(resource)? | Self::shape(resource)),
            Type::Slices { chosen: false, .. } => Some(Self::SLICES),
            Type::Slices { chosen: true, .. } => Some(Self::SLICE),
            Type::Stream(..) => Some(Self::STREAM),
            Type::RayQuery { .. } => Some(Self::RAY_QUERY),
            Type::BufferPointer { .. } => Some(Self::BUFFER_POINTER),
            Type::HitObject => Some(Self::HIT_OBJECT),
            Type::Node(kind, _) => Some(Self::node(kind)),
            _ => None,
        }
    }

    fn node(kind: NodeKind) -> Self {
        match kind {
            NodeKind::RW_DISPATCH_INPUT => Self::SHARED_INPUT_RECORD,
            NodeKind::EMPTY_INPUT => Self::EMPTY_INPUT,
            NodeKind::NODE_OUTPUT => Self::NODE_OUTPUT,
            NodeKind::EMPTY_OUTPUT => Self::EMPTY_OUTPUT,
            _ if kind.contains(NodeKind::ARRAY) => Self::OUTPUT_ARRAY,
            _ if kind.contains(NodeKind::OUTPUT) => Self::OUTPUT_RECORDS,
            _ if kind.contains(NodeKind::THREAD) => Self::INPUT_RECORD,
            _ => Self::INPUT_RECORDS,
        }
    }

    fn shape(resource: Resource) -> Self {
        resource.kind.shape().map_or(Self::empty(), |shape| Self::from_bits_retain(1 << shape as u32))
    }

    fn kind(resource: Resource) -> Option<Self> {
        let by_access = |read, write| if resource.access == Access::Read { read } else { write };
        Some(match resource.kind {
            ResourceKind::Texture(_) => by_access(Self::TEXTURE, Self::RW_TEXTURE),
            ResourceKind::SampledTexture(_) => Self::COMBINED_TEXTURE,
            ResourceKind::FeedbackTexture(_) => Self::FEEDBACK_TEXTURE,
            ResourceKind::SubpassInput { multisampled: false } => Self::SUBPASS,
            ResourceKind::SubpassInput { multisampled: true } => Self::SUBPASS_MS,
            ResourceKind::TypedBuffer => Self::TYPED_BUFFER,
            ResourceKind::StructuredBuffer => by_access(Self::STRUCTURED, Self::RW_STRUCTURED),
            ResourceKind::AppendBuffer => Self::APPEND,
            ResourceKind::ConsumeBuffer => Self::CONSUME,
            ResourceKind::ByteBuffer => by_access(Self::BYTES, Self::RW_BYTES),
            _ => return None,
        })
    }
}
