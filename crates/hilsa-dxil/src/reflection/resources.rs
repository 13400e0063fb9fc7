//! A module's resources, and how Direct3D describes their bindings.

use std::ffi::CString;

use hilsa_bitcode::TypeId;
use hilsa_core::ResourceClass;

use super::Named;
use super::descriptions::BindDesc;
use super::node::Node;
use super::types::Types;
use crate::metadata::tags::resource::ELEMENT_TYPE;

/// DXIL's resource kinds.
pub mod kind {
    pub const MULTISAMPLED: u32 = 3;
    pub const MULTISAMPLED_ARRAY: u32 = 8;
    pub const TYPED_BUFFER: u32 = 10;
    pub const RAW_BUFFER: u32 = 11;
    pub const STRUCTURED_BUFFER: u32 = 12;
    pub const CBUFFER: u32 = 13;
    pub const SAMPLER: u32 = 14;
    pub const TBUFFER: u32 = 15;
}

/// For each kind in order: its `D3D_SHADER_INPUT_TYPE` when read only and when writable, and its `D3D_SRV_DIMENSION`.
const KINDS: [(u32, u32, u32); 19] = [
    (0, 0, 0),
    (2, 4, 2),   // Texture1D
    (2, 4, 4),   // Texture2D
    (2, 4, 6),   // Texture2DMS
    (2, 4, 8),   // Texture3D
    (2, 4, 9),   // TextureCube
    (2, 4, 3),   // Texture1DArray
    (2, 4, 5),   // Texture2DArray
    (2, 4, 7),   // Texture2DMSArray
    (2, 4, 10),  // TextureCubeArray
    (2, 4, 1),   // Buffer
    (7, 8, 1),   // ByteAddressBuffer
    (5, 6, 1),   // StructuredBuffer
    (0, 0, 0),   // cbuffer
    (3, 3, 0),   // SamplerState
    (1, 1, 0),   // tbuffer
    (12, 12, 0), // RaytracingAccelerationStructure
    (13, 13, 4), // FeedbackTexture2D
    (13, 13, 5), // FeedbackTexture2DArray
];
const STRUCTURED_WITH_COUNTER: u32 = 11;

/// The `D3D_RESOURCE_RETURN_TYPE` of each of DXIL's component types, in order.
const RETURN_TYPES: [u32; 17] = [MIXED, MIXED, 3, 4, 3, 4, 3, 4, 5, 5, 7, 2, 1, 2, 1, 2, 1];
const MIXED: u32 = 6;

const USER_PACKED: u32 = 1;
const COMPARISON_SAMPLER: u32 = 2;
const UNBOUNDED: u32 = u32::MAX;

pub struct Resource<'m> {
    pub class: ResourceClass,
    pub kind: u32,
    pub name: CString,
    /// The type of its variable's address.
    pub pointer: TypeId,
    pub node: Node<'m>,
}

/// In the order in which Direct3D lists them.
pub fn read(lists: Node) -> Option<Vec<Resource>> {
    let classes = [ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav].into_iter();
    let nodes = classes.flat_map(|class| lists.at(class as usize).items().map(move |node| (class, node)));
    let resources = nodes.map(|(class, node)| {
        let kind = match class {
            ResourceClass::CBuffer => kind::CBUFFER,
            ResourceClass::Sampler => kind::SAMPLER,
            ResourceClass::Srv | ResourceClass::Uav => node.at(6).number()?,
        };
        Some(Resource { class, kind, name: node.at(2).text()?, pointer: node.at(1).ty()?, node })
    });
    resources.collect()
}

impl Resource<'_> {
    pub fn binding(&self, types: &mut Types) -> Option<Named<BindDesc>> {
        let (node, is_writable) = (self.node, self.class == ResourceClass::Uav);
        let (read_only, writable, dimension) = *KINDS.get(self.kind as usize)?;
        let (element, _) = types.variable(self.pointer)?;
        let component = node.at(if is_writable { 10 } else { 8 }).tagged(ELEMENT_TYPE).or_zero();
        let is_block_or_sampler = matches!(self.kind, kind::CBUFFER | kind::TBUFFER | kind::SAMPLER);
        let desc = BindDesc {
            kind: match is_writable {
                true if node.at(8).or_zero() != 0 => STRUCTURED_WITH_COUNTER,
                true => writable,
                false => read_only,
            },
            id: node.at(0).number()?,
            space: node.at(3).number()?,
            register: node.at(4).number()?,
            count: Some(node.at(5).number()?)
                .filter(|&count| count != UNBOUNDED || self.class == ResourceClass::CBuffer)
                .unwrap_or(0),
            flags: match self.kind {
                kind::CBUFFER | kind::TBUFFER => USER_PACKED,
                kind::SAMPLER if node.at(6).or_zero() == 1 => COMPARISON_SAMPLER,
                ..=kind::TYPED_BUFFER => (types.texel_components(element).clamp(1, 4) - 1) << 2,
                _ => 0,
            },
            return_type: if is_block_or_sampler {
                0
            } else {
                RETURN_TYPES.get(component as usize).copied().unwrap_or(MIXED)
            },
            dimension,
            samples: match self.kind {
                kind::STRUCTURED_BUFFER => types.packed(element).size,
                kind::MULTISAMPLED | kind::MULTISAMPLED_ARRAY if is_writable => 0,
                kind::MULTISAMPLED | kind::MULTISAMPLED_ARRAY => node.at(7).or_zero(),
                _ if is_block_or_sampler || self.kind == kind::RAW_BUFFER => 0,
                _ => u32::MAX,
            },
            ..BindDesc::default()
        };
        Some(Named { name: self.name.clone(), desc })
    }
}

impl BindDesc {
    /// For a resource that has a [`Buffer`](super::Buffer), whether that is a structured one.
    pub(super) fn buffer_is_structured(&self) -> Option<bool> {
        let is = |kind: u32| [KINDS[kind as usize].0, KINDS[kind as usize].1].contains(&self.kind);
        let is_structured = is(kind::STRUCTURED_BUFFER) || self.kind == STRUCTURED_WITH_COUNTER;
        (is_structured || is(kind::CBUFFER) || is(kind::TBUFFER)).then_some(is_structured)
    }
}
