//! The table of bound resources, and the numbers by which DXIL describes a resource.

use std::collections::BTreeSet;

use bitflags::bitflags;
use hilsa_core::{Access, Dialect, ResourceClass, ResourceId, ResourceKind, Scalar, TextureShape};
use hilsa_interface::{Content, Interface, Normalized, Placement, Resource, Shape, Texel};
use hilsa_ir::Flags;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Facts;
use crate::program::Unit;
use crate::signature::component_type;

/// The order of the classes in the container's tables.
pub(crate) const CONTAINER_ORDER: [ResourceClass; 4] =
    [ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav];

/// What stands for an unbounded count, and for a register or space that a library leaves to its linker.
pub(crate) const OPEN: u32 = u32::MAX;

/// The resources that code refers to, by class. A resource's position in its class is its range id.
#[derive(Default)]
pub(crate) struct ResourceTable {
    classes: [Vec<ResourceId>; 4],
    /// The position of each in [`all`](Self::all).
    positions: FxHashMap<ResourceId, u32>,
    /// Those with a counter, heaps included.
    counted: FxHashSet<ResourceId>,
    wide_atomics: FxHashSet<ResourceId>,
}

impl ResourceTable {
    pub fn new(interface: &Interface, units: &[Unit]) -> Self {
        let all =
            |list: fn(&Facts) -> &BTreeSet<ResourceId>| units.iter().flat_map(move |unit| list(&unit.facts)).copied();
        let (counted, wide_atomics) =
            (all(|facts| &facts.counted).collect(), all(|facts| &facts.wide_atomics).collect());
        let mut table = Self { counted, wide_atomics, ..Self::default() };
        for id in all(|facts| &facts.resources).collect::<BTreeSet<_>>() {
            let resource = &interface[id];
            table.classes[resource.class() as usize].extend((resource.placement != Placement::Heap).then_some(id));
        }
        // Hosts that reflect by position see DXC's order.
        for list in &mut table.classes {
            list.sort_by_key(|&id| {
                (&*interface[id].name != "$Globals", interface[id].kind == ResourceKind::TextureBuffer)
            });
        }
        table.positions = table.all().map(|(_, id)| id).zip(0..).collect();
        table
    }

    pub fn class(&self, class: ResourceClass) -> &[ResourceId] {
        &self.classes[class as usize]
    }

    pub fn position(&self, id: ResourceId) -> Option<u32> {
        self.positions.get(&id).copied()
    }

    pub fn has_counter(&self, id: ResourceId) -> bool {
        self.counted.contains(&id)
    }

    pub fn has_wide_atomics(&self, id: ResourceId) -> bool {
        self.wide_atomics.contains(&id)
    }

    /// Every resource with its range id, in [`CONTAINER_ORDER`].
    pub fn all(&self) -> impl Iterator<Item = (u32, ResourceId)> {
        CONTAINER_ORDER.into_iter().flat_map(|class| (0..).zip(self.class(class).iter().copied()))
    }
}

/// A resource's registers.
#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub space: u32,
    pub first: u32,
    pub count: u32,
}

impl Range {
    pub fn of(resource: &Resource) -> Self {
        let (space, first) = match resource.binding {
            Some(binding) => (binding.space, binding.slot),
            None => (resource.request.space.unwrap_or(OPEN), OPEN),
        };
        Self { space, first, count: resource.count().unwrap_or(OPEN) }
    }

    pub fn last(self) -> u32 {
        if self.count == OPEN { OPEN } else { self.first.wrapping_add(self.count - 1) }
    }
}

/// The index by which a handle names a resource's first descriptor. Where registers are settled, it is the register.
pub(crate) fn first_index(dialect: Dialect, resource: &Resource) -> u32 {
    if dialect.stage.is_none() || resource.placement == Placement::Heap { 0 } else { Range::of(resource).first }
}

pub(crate) fn kind_code(kind: ResourceKind) -> u32 {
    use ResourceKind::*;
    match kind {
        // In the order of `TextureShape`.
        Texture(shape) | SampledTexture(shape) => [1, 6, 2, 7, 3, 8, 4, 5, 9][shape as usize],
        SubpassInput { multisampled } => 2 + u32::from(multisampled),
        TypedBuffer => 10,
        ByteBuffer => 11,
        StructuredBuffer | AppendBuffer | ConsumeBuffer => 12,
        ConstantBuffer => 13,
        Sampler | ComparisonSampler => 14,
        TextureBuffer => 15,
        AccelerationStructure => 16,
        FeedbackTexture(shape) => 17 + u32::from(shape == TextureShape::D2Array),
    }
}

/// Undoes [`kind_code`]. Of the kinds that share a code it gives the plain one.
pub(crate) fn kind_of_code(code: u32) -> Option<ResourceKind> {
    use ResourceKind::*;
    use TextureShape::*;
    let textures = [D1, D1Array, D2, D2Array, D2Ms, D2MsArray, D3, Cube, CubeArray].map(Texture);
    let others =
        [TypedBuffer, ByteBuffer, StructuredBuffer, ConstantBuffer, Sampler, TextureBuffer, AccelerationStructure];
    textures.into_iter().chain(others).chain([D2, D2Array].map(FeedbackTexture)).find(|&kind| kind_code(kind) == code)
}

/// The type in which a texel's components travel. DXIL has no Boolean or 64-bit texels.
pub(crate) fn texel_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool || scalar.bits() == 64 { Scalar::U32 } else { scalar }
}

pub(crate) fn texel_type(texel: Texel) -> u32 {
    const SNORM: u32 = 13;
    match texel.normalized.filter(|_| texel_scalar(texel.scalar).is_float()) {
        // The validator takes these at 32 bits only.
        Some(kind) => SNORM + u32::from(kind == Normalized::Unorm),
        None => component_type(texel_scalar(texel.scalar)).into(),
    }
}

/// The size of a constant buffer, or of a structured buffer's element.
pub(crate) fn data_bytes(interface: &Interface, resource: &Resource) -> u32 {
    match resource.layout().map(|id| &interface.layouts[id]) {
        Some(layout) => match layout.shape {
            Shape::Array { length: None, stride, .. } => stride,
            _ => layout.size,
        },
        None => 0,
    }
}

bitflags! {
    /// The flags in the first word of [`properties`].
    pub(crate) struct Properties: u32 {
        const UAV = 1 << 12;
        const ORDERED = 1 << 13;
        const COHERENT = 1 << 14;
        const COUNTER_OR_COMPARISON = 1 << 15;
        const REORDER_COHERENT = 1 << 16;
    }
}

/// The two words with which a handle is annotated.
pub(crate) fn properties(interface: &Interface, resource: &Resource, has_counter: bool, coherence: Flags) -> [u32; 2] {
    let alignment = match resource.layout() {
        Some(layout) if resource.kind.is_structured() => interface.layouts[layout].align.max(1).ilog2(),
        _ => 0,
    };
    let (mut flags, is_writable) = (Properties::empty(), resource.class() == ResourceClass::Uav);
    flags.set(Properties::UAV, is_writable);
    flags.set(Properties::ORDERED, resource.access == Access::Ordered);
    let is_coherent = resource.globally_coherent || is_writable && coherence.contains(Flags::COHERENT);
    let is_reorder_coherent = resource.reorder_coherent || is_writable && coherence.contains(Flags::REORDER_COHERENT);
    flags.set(Properties::COHERENT, is_coherent);
    flags.set(Properties::REORDER_COHERENT, is_reorder_coherent && !is_coherent);
    flags.set(Properties::COUNTER_OR_COMPARISON, has_counter || resource.kind == ResourceKind::ComparisonSampler);
    let details = match resource.content {
        Content::Opaque => 0,
        Content::Texel(texel) => texel_type(texel) | u32::from(texel.lanes) << 8 | resource.sample_count << 16,
        Content::Data(_) => data_bytes(interface, resource),
        Content::Feedback(kind) => kind as u32,
    };
    [kind_code(resource.kind) | alignment << 8 | flags.bits(), details]
}

/// The flags as the bits of a word, lowest first.
pub(crate) fn bits(flags: impl IntoIterator<Item = bool>) -> u32 {
    (0..).zip(flags).map(|(bit, flag)| u32::from(flag) << bit).sum()
}
