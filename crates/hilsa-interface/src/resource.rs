//! Resources: what they hold and where the host binds them.

use hilsa_core::{Access, ResourceClass, ResourceKind, Scalar, Span};

use crate::{Decoration, ImageFormat, LayoutId};

/// One range of descriptors: a global, a buffer block, `$Globals`, or a resource member of a struct instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resource {
    pub name: Box<str>,
    pub kind: ResourceKind,
    pub access: Access,
    pub content: Content,
    /// Array extents, outermost first; empty for a single resource. An outermost 0 means unbounded.
    pub extents: Vec<u32>,
    pub placement: Placement,
    /// Whether this is a `cbuffer` or `tbuffer` block or `$Globals`, whose members are globals of their own.
    pub is_block: bool,
    pub globally_coherent: bool,
    /// `reordercoherent`, which the coherence above includes.
    pub reorder_coherent: bool,
    /// The second argument of a multisampled texture's type, or 0.
    pub sample_count: u32,
    pub vulkan: VulkanResource,
    pub request: BindingRequest,
    /// Set by binding assignment. A resource that is not bound by slot, or that DXIL drops as unused, has none.
    pub binding: Option<Binding>,
    /// Set by binding assignment if the buffer has a counter. In DXIL that is the buffer's own slot.
    pub counter: Option<Binding>,
    /// Set by binding assignment: whether optimised code still refers to it.
    pub used: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// A sampler, a byte-address buffer or an acceleration structure.
    Opaque,
    /// A texture, a typed buffer or a subpass input.
    Texel(Texel),
    /// What the IR's `BufferPointer` or `AddressPointer` points at: a constant or texture buffer's struct, or a
    /// structured buffer's array without a length.
    Data(LayoutId),
    Feedback(FeedbackKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texel {
    pub scalar: Scalar,
    pub lanes: u16,
    pub normalized: Option<Normalized>,
    /// Declared `half` where that is 32 bits wide, which still picks a 16-bit image format.
    pub is_half: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Normalized {
    Unorm,
    Snorm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FeedbackKind {
    MinMip,
    MipRegionUsed,
}

/// How the shader reaches a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    Descriptor,
    /// Vulkan's push constants; the kind is a constant buffer.
    PushConstant,
    /// Vulkan's shader-record buffer; the kind is a constant buffer.
    ShaderRecord,
    /// The sampler or resource heap, seen as one type. It is unbounded; in SPIR-V it gets its heap's binding.
    Heap,
    /// Memory at a Vulkan device address. Only the content matters.
    DeviceAddress,
}

/// A register and its space, or a Vulkan binding and its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub space: u32,
    pub slot: u32,
}

/// What the source says about a resource's binding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BindingRequest {
    /// The number of `register(t3)`.
    pub slot: Option<u32>,
    /// The class of the register's letter, if that is not the resource's own. Vulkan's options go by the letter.
    pub class: Option<ResourceClass>,
    /// The number of `register(space1)`.
    pub space: Option<u32>,
    /// The first argument of `vk::binding`.
    pub vulkan_binding: Option<u32>,
    /// The second argument of `vk::binding`.
    pub vulkan_set: Option<u32>,
    /// The argument of `vk::counter_binding`.
    pub counter_binding: Option<u32>,
}

/// What `vk::` attributes say about a resource, its binding aside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VulkanResource {
    pub format: Option<ImageFormat>,
    pub input_attachment: Option<u32>,
    /// `vk::combinedImageSampler`: the texture and the sampler at this binding are one descriptor.
    pub combined: bool,
    /// Whether push constants or a shader record are declared as a variable of a struct, with no `ConstantBuffer`.
    pub is_plain_struct: bool,
    /// For a block whose members overlap or are misaligned, the array of `uint4` that SPIR-V declares in its stead.
    pub rows: Option<LayoutId>,
    pub decorations: Vec<Decoration>,
}

impl Resource {
    /// A single descriptor about which the source says nothing more.
    pub fn new(name: impl Into<Box<str>>, kind: ResourceKind, access: Access, content: Content, span: Span) -> Self {
        Self {
            name: name.into(),
            kind,
            access,
            content,
            extents: Vec::new(),
            placement: Placement::Descriptor,
            is_block: false,
            globally_coherent: false,
            reorder_coherent: false,
            sample_count: 0,
            vulkan: VulkanResource::default(),
            request: BindingRequest::default(),
            binding: None,
            counter: None,
            used: false,
            span,
        }
    }

    pub fn class(&self) -> ResourceClass {
        self.kind.class(self.access)
    }

    /// The number of descriptors, or `None` if unbounded.
    pub fn count(&self) -> Option<u32> {
        let count = self.extents.iter().fold(1, |count: u32, &extent| count.saturating_mul(extent));
        (count != 0).then_some(count)
    }

    pub fn layout(&self) -> Option<LayoutId> {
        match self.content {
            Content::Data(layout) => Some(layout),
            _ => None,
        }
    }

    pub fn texel(&self) -> Option<Texel> {
        match self.content {
            Content::Texel(texel) => Some(texel),
            _ => None,
        }
    }
}
