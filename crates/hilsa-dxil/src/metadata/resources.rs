//! The tables of resources, and the struct type by which DXIL describes each.

use hilsa_bitcode::{self as ll, MetadataId};
use hilsa_core::{Access, ResourceClass, ResourceId, ResourceKind, Scalar};
use hilsa_interface::{Content, Member, Resource, Shape, Texel};

use super::annotations::{Annotations, Field, scalar_name};
use super::tags::resource::*;
use super::{Audience, tagged};
use crate::emit::Emitter;
use crate::resources::{Range, data_bytes, kind_code, texel_scalar, texel_type};
use crate::signature::component_type;

/// Gives every bound resource its symbol.
pub(crate) fn declare_resources(out: &mut Emitter, audience: Audience) -> Annotations {
    let mut annotations = Annotations::new(audience);
    let mut all: Vec<_> = out.program.resources.all().collect();
    // A struct keeps its first annotation, and that has to be the one with a constant buffer's offsets.
    all.sort_by_key(|&(_, id)| out.program.interface[id].kind.is_structured());
    for (range_id, id) in all {
        let ty = resource_type(out, &mut annotations, id);
        out.declare_resource(id, range_id, ty);
    }
    annotations
}

/// The name of a resource's type in HLSL. The validator and reflection both go by it.
fn type_name(resource: &Resource) -> String {
    const SHAPES: [&str; 9] = ["1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray"];
    let prefix = ["", "RW", "RasterizerOrdered"][resource.access as usize];
    match resource.kind {
        ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape) => {
            format!("{prefix}Texture{}", SHAPES[shape as usize])
        }
        ResourceKind::FeedbackTexture(shape) => format!("FeedbackTexture{}", SHAPES[shape as usize]),
        ResourceKind::SubpassInput { .. } => "SubpassInput".into(),
        ResourceKind::TypedBuffer => format!("{prefix}Buffer"),
        ResourceKind::StructuredBuffer => format!("{prefix}StructuredBuffer"),
        ResourceKind::AppendBuffer => "AppendStructuredBuffer".into(),
        ResourceKind::ConsumeBuffer => "ConsumeStructuredBuffer".into(),
        ResourceKind::ByteBuffer => format!("{prefix}ByteAddressBuffer"),
        ResourceKind::ConstantBuffer => "ConstantBuffer".into(),
        ResourceKind::TextureBuffer => "TextureBuffer".into(),
        ResourceKind::Sampler => "SamplerState".into(),
        ResourceKind::ComparisonSampler => "SamplerComparisonState".into(),
        ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
    }
}

fn resource_type(out: &mut Emitter, annotations: &mut Annotations, id: ResourceId) -> ll::TypeId {
    let (program, word) = (out.program, out.scalar_type(Scalar::U32));
    let (resource, layouts) = (&program.interface[id], &program.interface.layouts);
    let name = type_name(resource);
    let is_read = |start: u32, size: u32| {
        program.constants_read.range((id, start)..(id, start.saturating_add(size))).next().is_some()
    };
    match resource.content {
        Content::Opaque => out.named_struct(&format!("struct.{name}"), &[word], ""),
        Content::Feedback(kind) => out.named_struct(&format!("class.{name}<{}>", kind as u32), &[word], ""),
        Content::Texel(Texel { scalar, lanes, .. }) => {
            let component = if scalar == Scalar::Bool { texel_scalar(scalar) } else { scalar };
            let (argument, element) = match lanes {
                1 => (scalar_name(scalar).into(), out.scalar_type(component)),
                _ => (format!("vector<{}, {lanes}> ", scalar_name(scalar)), out.vector_type(component, lanes)),
            };
            out.named_struct(&format!("class.{name}<{argument}>"), &[element], "")
        }
        Content::Data(layout) => match layouts[layout].shape {
            Shape::Array { element, length: None, stride } => {
                let name = format!("class.{name}<{}>", layouts[element].name);
                annotations.structure(out, &name, stride, &[Field::sole("h", element, false)])
            }
            _ if resource.is_block => {
                let field = |(_, member): (u32, &'_ Member)| is_read(member.offset, layouts[member.layout].size);
                let fields: Vec<_> = layouts[layout].members().map(|slot| Field::of(slot.1, field(slot))).collect();
                annotations.structure(out, &resource.name, layouts[layout].size, &fields)
            }
            _ => {
                let field = Field::sole(&resource.name, layout, is_read(0, u32::MAX));
                annotations.structure(out, &resource.name, layouts[layout].size, &[field])
            }
        },
    }
}

/// The node of the four tables, unless all are empty.
pub(super) fn tables(out: &mut Emitter, with_names: bool) -> Option<MetadataId> {
    let tables = ResourceClass::ALL.map(|class| {
        let records: Vec<_> =
            out.program.resources.class(class).iter().map(|&id| record(out, id, with_names)).collect();
        (!records.is_empty()).then(|| out.module.md_node(records))
    });
    tables.iter().any(Option::is_some).then(|| out.module.md_node(tables))
}

fn record(out: &mut Emitter, id: ResourceId, with_name: bool) -> MetadataId {
    let (program, symbol) = (out.program, out.resources[&id]);
    let (resource, module) = (&program.interface[id], &mut out.module);
    let (range, kind, bytes) = (Range::of(resource), kind_code(resource.kind), data_bytes(program.interface, resource));
    let name = module.md_string(if with_name { &resource.name } else { "" });
    let mut fields = vec![module.md_i32(symbol.range_id), module.md_value(symbol.description), name];
    let details: &[u32] = match resource.class() {
        ResourceClass::Srv => &[kind, resource.sample_count],
        ResourceClass::Uav => &[kind],
        ResourceClass::CBuffer => &[bytes],
        ResourceClass::Sampler => &[(resource.kind == ResourceKind::ComparisonSampler).into()],
    };
    fields.extend([range.space, range.first, range.count].iter().chain(details).map(|&word| module.md_i32(word)));
    if resource.class() == ResourceClass::Uav {
        let flags = [resource.globally_coherent, program.resources.has_counter(id), resource.access == Access::Ordered];
        fields.extend(flags.map(|flag| module.md_int(1, flag.into())));
    }
    let element = match resource.kind {
        ResourceKind::TextureBuffer => Some(component_type(Scalar::U32).into()),
        ResourceKind::AccelerationStructure => Some(component_type(Scalar::I32).into()),
        _ => resource.texel().map(texel_type),
    };
    let feedback = if let Content::Feedback(kind) = resource.content { Some(kind as u32) } else { None };
    let extra = [
        (ELEMENT_TYPE, element),
        (STRIDE, resource.kind.is_structured().then_some(bytes)),
        (FEEDBACK_KIND, feedback),
        (HAS_WIDE_ATOMICS, program.resources.has_wide_atomics(id).then_some(1)),
    ];
    let mut extra: Vec<_> = extra.into_iter().filter_map(|(tag, number)| Some((tag, module.md_i32(number?)))).collect();
    extra.extend(resource.reorder_coherent.then(|| (REORDER_COHERENT, module.md_int(1, 1))));
    let extra = tagged(out, extra);
    out.module.md_node(fields.into_iter().map(Some).chain([extra]))
}
