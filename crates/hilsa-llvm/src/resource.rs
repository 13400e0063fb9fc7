//! Resources: the types of their handles, their globals, and the constants of buffer blocks.

use hilsa_core::{Access, ResourceKind, TextureShape};
use hilsa_interface::{Content, FeedbackKind, Placement, Resource, Shape};
use hilsa_ir::Space;
use rustc_hash::FxHashMap;

use crate::layout::Holder;
use crate::text::{Operand, quoted};
use crate::{Printer, Ty};

/// What the module has for one resource.
#[derive(Clone)]
pub struct Declared {
    pub handle: Ty,
    /// The struct around the handle. Only an intrinsic may take a bare handle, so declared functions take this.
    pub class: Ty,
    /// Holds the handle. An array or a heap has none, and makes a handle at each use.
    pub global: Option<Operand>,
    /// Its name as a C string, if it is bound by register.
    pub name: Option<Operand>,
    /// The globals of a block's members, by slot.
    pub constants: FxHashMap<u32, Operand>,
}

/// The name and DXIL's number of each shape, in the order of the enum.
const SHAPES: [(&str, u32); 9] = [
    ("1D", 1),
    ("1DArray", 6),
    ("2D", 2),
    ("2DArray", 7),
    ("2DMS", 3),
    ("2DMSArray", 8),
    ("3D", 4),
    ("Cube", 5),
    ("CubeArray", 9),
];

/// The symbol that Clang gives a variable that is not visible outside its module.
pub fn internal_name(name: &str) -> String {
    format!("_ZL{}{name}", name.len())
}

pub fn has_counter(resource: &Resource) -> bool {
    resource.kind.is_structured() && resource.access != Access::Read
}

fn class_name(resource: &Resource) -> String {
    let prefix = ["", "RW", "RasterizerOrdered"][resource.access as usize];
    let shape = resource.kind.shape().map_or("", |shape| SHAPES[shape as usize].0);
    match resource.kind {
        ResourceKind::Texture(_) | ResourceKind::SampledTexture(_) => format!("{prefix}Texture{shape}"),
        ResourceKind::FeedbackTexture(_) => format!("FeedbackTexture{shape}"),
        ResourceKind::TypedBuffer => format!("{prefix}Buffer"),
        ResourceKind::StructuredBuffer => format!("{prefix}StructuredBuffer"),
        ResourceKind::ByteBuffer => format!("{prefix}ByteAddressBuffer"),
        ResourceKind::AppendBuffer => "AppendStructuredBuffer".into(),
        ResourceKind::ConsumeBuffer => "ConsumeStructuredBuffer".into(),
        ResourceKind::ConstantBuffer => "ConstantBuffer".into(),
        ResourceKind::TextureBuffer => "TextureBuffer".into(),
        ResourceKind::Sampler => "SamplerState".into(),
        ResourceKind::ComparisonSampler => "SamplerComparisonState".into(),
        ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
        ResourceKind::SubpassInput { .. } => "SubpassInput".into(),
    }
}

impl Printer<'_> {
    pub(crate) fn declare_resources(&mut self) {
        for resource in &self.interface.resources {
            let declared = self.declare_resource(resource);
            self.resources.push(declared);
        }
    }

    fn declare_resource(&mut self, resource: &Resource) -> Declared {
        let handle = self.handle_type(resource);
        let class = if resource.is_block { handle.clone() } else { self.class_type(resource, &handle) };
        let is_bound = resource.placement == Placement::Descriptor;
        let global = (is_bound && resource.extents.is_empty()).then(|| {
            let (name, alignment) = match resource.is_block {
                true => (format!("{}.cb", resource.name), ""),
                false => (internal_name(&resource.name), ", align 4"),
            };
            self.add_global(&name, Ty::Pointer(0), &format!("internal global {class} poison{alignment}"))
        });
        let constants = global.as_ref().filter(|_| resource.is_block).map(|global| self.constants(resource, global));
        let name = is_bound.then(|| {
            let (length, text) = (resource.name.len() + 1, quoted(&format!("{}\0", resource.name)));
            let string = format!("private unnamed_addr constant [{length} x i8] c{text}, align 1");
            self.add_global(&format!("{}.str", resource.name), Ty::Pointer(0), &string)
        });
        Declared { handle, class, global, name, constants: constants.unwrap_or_default() }
    }

    fn constants(&mut self, block: &Resource, buffer: &Operand) -> FxHashMap<u32, Operand> {
        let layouts = &self.interface.layouts;
        let mut members: Vec<_> = block.layout().into_iter().flat_map(|id| layouts[id].members()).collect();
        members.sort_by_key(|(_, member)| member.offset);
        let mut globals = Vec::new();
        for (slot, member) in members {
            let ty = self.layout_type(member.layout, Holder::ConstantBuffer);
            let alignment = match layouts[member.layout].shape {
                Shape::Scalar(scalar) | Shape::Vector(scalar, _) => scalar.bytes(),
                _ => 4,
            };
            let rest = format!("external hidden addrspace(2) global {ty}, align {alignment}");
            globals.push((slot, self.add_global(&member.name, Ty::pointer(Space::Constant), &rest)));
        }
        let all = std::iter::once(buffer).chain(globals.iter().map(|(_, global)| global));
        self.add_to_named_node("hlsl.cbs", all.map(Operand::to_string));
        globals.into_iter().collect()
    }

    fn class_type(&mut self, resource: &Resource, handle: &Ty) -> Ty {
        let key = (format!("class.hlsl::{}", class_name(resource)), handle.clone());
        if let Some(known) = self.classes.get(&key) {
            return known.clone();
        }
        let fields = vec![handle.clone(); 1 + usize::from(has_counter(resource))].into();
        let class = self.name_type(&key.0, &Ty::Struct { packed: false, fields });
        self.classes.entry(key).or_insert(class).clone()
    }

    fn handle_type(&mut self, resource: &Resource) -> Ty {
        let element = match resource.content {
            Content::Texel(texel) => Some(Ty::stored(texel.scalar).lanes(texel.lanes)),
            Content::Data(layout) => Some(match self.interface.layouts[layout].shape {
                Shape::Array { element, length: None, .. } => self.layout_type(element, Holder::StructuredBuffer),
                _ => self.layout_type(layout, if resource.is_block { Holder::Block } else { Holder::ConstantBuffer }),
            }),
            Content::Opaque | Content::Feedback(_) => (resource.kind == ResourceKind::ByteBuffer).then_some(Ty::Int(8)),
        };
        let (writable, ordered) =
            (u32::from(resource.access != Access::Read), u32::from(resource.access == Access::Ordered));
        let signed = u32::from(resource.texel().is_some_and(|texel| texel.scalar.is_signed()));
        let number = |shape: TextureShape| SHAPES[shape as usize].1;
        let (name, numbers) = match (resource.kind, resource.kind.shape()) {
            (ResourceKind::FeedbackTexture(shape), _) => {
                let is_region = matches!(resource.content, Content::Feedback(FeedbackKind::MipRegionUsed));
                ("dx.FeedbackTexture", vec![is_region.into(), 17 + u32::from(shape.is_arrayed())])
            }
            (_, Some(shape)) if shape.is_multisampled() => {
                ("dx.MSTexture", vec![writable, resource.sample_count, signed, number(shape)])
            }
            (_, Some(shape)) => ("dx.Texture", vec![writable, ordered, signed, number(shape)]),
            (ResourceKind::TypedBuffer, _) => ("dx.TypedBuffer", vec![writable, ordered, signed]),
            (ResourceKind::ConstantBuffer, _) => ("dx.CBuffer", vec![]),
            (ResourceKind::TextureBuffer, _) => ("dx.TBuffer", vec![]),
            (ResourceKind::Sampler, _) => ("dx.Sampler", vec![0]),
            (ResourceKind::ComparisonSampler, _) => ("dx.Sampler", vec![1]),
            (ResourceKind::AccelerationStructure, _) => ("dx.RTAccelerationStructure", vec![]),
            _ => ("dx.RawBuffer", vec![writable, ordered]),
        };
        Ty::Target(name, element.map(Into::into), numbers.into())
    }
}
