//! Turns resource types into the interface's resources, also those that only turn up in function bodies.

use hilsa_core::{Access, Diagnostics, ResourceClass, ResourceId, ResourceKind, Span};
use hilsa_interface::{
    BindingRequest, Content, FeedbackKind, LayoutId, LayoutRule, Normalized, Placement, Resource, Texel,
};
use hilsa_sema::{Program, Qualifiers, ScalarType, Type, TypeId, Types};

use crate::Description;

/// What tells one view of a heap, or one type at a device address, from another.
pub(crate) type ViewKey = (Placement, ResourceKind, Access, Content, u32);

/// The resource that a value of this type is, whether built in or written in HLSL.
pub(crate) fn as_resource(types: &Types, ty: TypeId) -> Option<hilsa_sema::Resource> {
    types.resource(ty).or_else(|| types.user_resource(ty))
}

/// The extents of all array dimensions, outermost first, with 0 for an unbounded one.
pub(crate) fn extents(types: &Types, mut ty: TypeId) -> Vec<u32> {
    let mut extents = Vec::new();
    while let Type::Array(element, length) = types.get(ty) {
        extents.push(length.unwrap_or(0));
        ty = element;
    }
    extents
}

/// A typed buffer or texture may be declared with any small type, which then counts as a vector of its leaves.
fn texel(types: &Types, element: TypeId) -> Option<Texel> {
    let scalar = types.arithmetic(types.leaves(element).next()?)?.scalar;
    let normalized = [(Qualifiers::UNORM, Normalized::Unorm), (Qualifiers::SNORM, Normalized::Snorm)]
        .into_iter()
        .find_map(|(qualifier, kind)| element.qualifiers().contains(qualifier).then_some(kind));
    let lanes = types.leaf_count(element).min(4) as u16;
    Some(Texel { scalar: scalar.machine(), lanes, normalized, is_half: scalar == ScalarType::Half })
}

impl Description {
    /// How many of the interface's resources a uniform of this type has. An array of resources is one, and so is a
    /// resource written in HLSL, or an array of those: it stands for the handle in the first field.
    pub fn resource_count(types: &Types, ty: TypeId) -> u32 {
        let element = types.innermost(ty);
        match (types.element_count(ty), types.as_struct(element)) {
            (Some(0), _) => 0,
            _ if as_resource(types, element).is_some() => 1,
            (Some(count), Some(record)) if record.is_intangible => {
                let parts = record.slots.iter().map(|&slot| Self::resource_count(types, slot));
                u32::try_from(count.saturating_mul(parts.fold(0, u32::saturating_add).into())).unwrap_or(u32::MAX)
            }
            _ => 0,
        }
    }

    /// The view of its descriptor heap as the resource type `ty`. Asking again gives the same one.
    pub fn heap(&mut self, program: &Program, ty: TypeId, span: Span) -> Option<ResourceId> {
        let declared = as_resource(&program.types, ty)?;
        let is_sampler = declared.class() == ResourceClass::Sampler;
        let name = if is_sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
        let view = self.new_resource(&program.types, name, declared, span);
        Some(self.intern(Resource { placement: Placement::Heap, extents: vec![0], ..view }))
    }

    /// Memory at a device address that holds a `pointee`. Asking again gives the same one.
    pub fn device_address(&mut self, program: &Program, pointee: TypeId, span: Span) -> ResourceId {
        let content = Content::Data(self.contents(&program.types, pointee, self.layouter.rules.storage));
        let memory = Resource::new("", ResourceKind::StructuredBuffer, Access::ReadWrite, content, span);
        self.intern(Resource { placement: Placement::DeviceAddress, ..memory })
    }

    /// Records that an amplification shader hands over a payload of this type.
    pub fn task_payload(&mut self, program: &Program, ty: TypeId) {
        let layout = self.contents(&program.types, ty, LayoutRule::Natural);
        self.interface.task_payloads.push(layout);
    }

    /// How a byte-address buffer's `Load<T>` and `Store<T>` lay out `ty`.
    pub fn byte_layout(
        &mut self,
        program: &Program,
        ty: TypeId,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> LayoutId {
        self.byte_layouter.note_order(&program.types, ty, span);
        let layout = self.byte_layouter.contents(&program.types, &mut self.interface.layouts, ty, LayoutRule::Natural);
        self.byte_layouter.report_quirks(diagnostics);
        layout
    }

    /// How a structured buffer of `ty` lays out each element.
    pub fn element_layout(&mut self, program: &Program, ty: TypeId) -> LayoutId {
        self.layouter.contents(&program.types, &mut self.interface.layouts, ty, self.layouter.rules.storage)
    }

    /// The bytes from one element of a structured buffer of `ty` to the next.
    pub fn element_stride(&mut self, program: &Program, ty: TypeId) -> u32 {
        let elements = self.layouter.elements(&program.types, &mut self.interface.layouts, ty);
        self.interface.layouts.view(elements).stride().unwrap_or(0)
    }

    /// A range of the handle type `ty` that a builtin binds, as an array if it has an `extent`. Asking again with the
    /// same name gives the same one.
    pub fn bound_in_code(
        &mut self,
        program: &Program,
        ty: TypeId,
        name: Box<str>,
        request: BindingRequest,
        extent: Option<u32>,
        span: Span,
    ) -> Option<ResourceId> {
        let single = self.new_resource(&program.types, name, as_resource(&program.types, ty)?, span);
        let new = Resource { request, extents: extent.into_iter().collect(), ..single };
        let is_same = |old: &Resource| Resource { span, ..old.clone() } == new;
        let known = self.interface.all_resources().find(|(_, old)| old.name == new.name && is_same(old));
        Some(known.map(|(id, _)| id).unwrap_or_else(|| self.interface.add_resource(new)))
    }

    fn intern(&mut self, new: Resource) -> ResourceId {
        let key = (new.placement, new.kind, new.access, new.content, new.sample_count);
        *self.undeclared.entry(key).or_insert_with(|| self.interface.add_resource(new))
    }

    pub(crate) fn contents(&mut self, types: &Types, ty: TypeId, rule: LayoutRule) -> LayoutId {
        self.layouter.contents(types, &mut self.interface.layouts, ty, rule)
    }

    pub(crate) fn new_resource(
        &mut self,
        types: &Types,
        name: impl Into<Box<str>>,
        declared: hilsa_sema::Resource,
        span: Span,
    ) -> Resource {
        let hilsa_sema::Resource { kind, access, element, detail } = declared;
        let rules = self.layouter.rules;
        let content = match (kind, element) {
            (ResourceKind::FeedbackTexture(_), _) => {
                Content::Feedback(if detail == 0 { FeedbackKind::MinMip } else { FeedbackKind::MipRegionUsed })
            }
            (_, None) | (ResourceKind::Sampler, _) => Content::Opaque,
            (ResourceKind::ConstantBuffer, Some(ty)) => Content::Data(self.contents(types, ty, rules.constant)),
            (ResourceKind::TextureBuffer, Some(ty)) => Content::Data(self.contents(types, ty, rules.texture)),
            (_, Some(ty)) if kind.is_structured() => {
                Content::Data(self.layouter.elements(types, &mut self.interface.layouts, ty))
            }
            (_, Some(ty)) => texel(types, ty).map_or(Content::Opaque, Content::Texel),
        };
        let sample_count = if matches!(content, Content::Texel(_)) { detail } else { 0 };
        Resource { sample_count, ..Resource::new(name, kind, access, content, span) }
    }
}
