//! The resources of all libraries, of which those with one name are one.

use hilsa_bitcode as ll;
use hilsa_core::{Access, Code, ResourceClass, ResourceId, ResourceKind, Span};
use hilsa_interface::{Content, FeedbackKind, Interface, LayoutRule, Layouts, Normalized, Placement, Resource, Texel};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Library;
use super::fault::{Fault, Result, require};
use super::layouts::{LayoutReader, blank_element};
use super::types::stored_scalar;
use crate::metadata::tags::resource::{ELEMENT_TYPE, FEEDBACK_KIND, REORDER_COHERENT, STRIDE};
use crate::reflection::node::Node;
use crate::resources::{OPEN, Properties, kind_of_code, properties};
use crate::signature::{FIRST_NORMALIZED, scalar_of_component};

#[derive(Default)]
pub(super) struct Resources<'l> {
    /// By library and variable.
    variables: FxHashMap<(usize, ll::GlobalId), ResourceId>,
    /// Several have one name if the libraries disagree on what it is.
    named: FxHashMap<&'l str, Vec<ResourceId>>,
    /// By the words that annotate a handle.
    heaps: FxHashMap<[u32; 2], ResourceId>,
}

impl<'l> Resources<'l> {
    /// Adds a library's resources in its own order, which decides the implicit registers.
    pub fn add(&mut self, interface: &mut Interface, position: usize, library: &'l Library) -> Result<()> {
        let described = library.reflection.as_ref().unwrap_or(&library.code);
        let mut reader = LayoutReader::new(described, library.has_native_16bit());
        for class in ResourceClass::ALL {
            let mut descriptions = records(described, class);
            for record in records(&library.code, class) {
                let (name, description) = record.at(2).str().zip(descriptions.next()).ok_or(Fault::Damaged)?;
                let resource = read(&mut reader, &mut interface.layouts, class, description)?;
                require(*resource.name == *name)?;
                let namesakes = self.named.entry(name).or_default();
                let twin = namesakes.iter().copied().find(|&id| are_same(interface, &interface[id], &resource));
                let id = twin.unwrap_or_else(|| interface.add_resource(resource));
                namesakes.extend(twin.is_none().then_some(id));
                self.variables.extend(variable(&library.code, record.at(1)).map(|global| ((position, global), id)));
            }
        }
        Ok(())
    }

    pub fn of_variable(&self, library: usize, variable: ll::GlobalId) -> Option<ResourceId> {
        self.variables.get(&(library, variable)).copied()
    }

    /// The descriptor heap, seen as what a handle's annotation describes.
    pub fn heap(&mut self, interface: &mut Interface, words: [u32; 2], is_native_16bit: bool) -> Result<ResourceId> {
        if let Some(&known) = self.heaps.get(&words) {
            return Ok(known);
        }
        let resource = heap_resource(&mut interface.layouts, words, is_native_16bit).ok_or(Fault::Damaged)?;
        Ok(*self.heaps.entry(words).or_insert(interface.add_resource(resource)))
    }

    /// Libraries may disagree on a resource, so long as the linked code takes only one of them at its word.
    pub fn check_conflicts(&self, interface: &Interface, used: impl Iterator<Item = ResourceId>) -> Result<()> {
        let mut names = FxHashSet::default();
        let mut bound = used.map(|id| &interface[id]).filter(|resource| resource.placement != Placement::Heap);
        bound.find(|resource| !names.insert(&resource.name)).map_or(Ok(()), |resource| {
            let message = format!("the libraries give the resource `{}` different types or registers", resource.name);
            Err(Fault::Error(Code::LinkConflict, message))
        })
    }
}

fn records(module: &ll::Module, class: ResourceClass) -> impl Iterator<Item = Node<'_>> {
    Node::named(module, "dx.resources").take(1).flat_map(move |tables| tables.at(class as usize).items())
}

/// From shader model 6.6 on the variable holds handles, and the record has it cast to the resource's type.
fn variable(module: &ll::Module, symbol: Node) -> Option<ll::GlobalId> {
    let uncast = match symbol.value()? {
        ll::Value::Constant(cast) => *module.constant_of(cast).parts().first()?,
        plain => plain,
    };
    if let ll::Value::Global(global) = uncast { Some(global) } else { None }
}

fn are_same(interface: &Interface, first: &Resource, second: &Resource) -> bool {
    let facts = |it: &Resource| (properties(interface, it, false, hilsa_ir::Flags::empty()), it.count(), it.request);
    let members = |resource: &Resource| {
        let members = resource.layout().into_iter().flat_map(|id| interface.layouts[id].members());
        members.map(|(_, member)| (&member.name, member.offset, &interface.layouts[member.layout].name)).collect()
    };
    let [ours, theirs]: [Vec<_>; 2] = [first, second].map(members);
    // Two `$Globals` of one size may hold different variables. A stripped library does not say.
    facts(first) == facts(second) && (ours == theirs || ours.is_empty() || theirs.is_empty())
}

fn read(reader: &mut LayoutReader, layouts: &mut Layouts, class: ResourceClass, record: Node) -> Result<Resource> {
    let flag = |position| record.at(position).or_zero() != 0;
    let (kind, access, extra) = match class {
        ResourceClass::CBuffer => (Some(ResourceKind::ConstantBuffer), Access::Read, record.at(7)),
        ResourceClass::Sampler if flag(6) => (Some(ResourceKind::ComparisonSampler), Access::Read, record.at(7)),
        ResourceClass::Sampler => (Some(ResourceKind::Sampler), Access::Read, record.at(7)),
        ResourceClass::Srv => (kind_of_code(record.at(6).or_zero()), Access::Read, record.at(8)),
        ResourceClass::Uav => (kind_of_code(record.at(6).or_zero()), writable(flag(9)), record.at(10)),
    };
    let (name, kind) = record.at(2).str().zip(kind.filter(|kind| kind.class(access) == class)).ok_or(Fault::Damaged)?;
    let (ty, is_array) = descriptor_type(reader.module, record.at(1)).ok_or(Fault::Damaged)?;
    let content = match kind {
        ResourceKind::ConstantBuffer => Content::Data(reader.block(layouts, name, ty, record.at(6).or_zero())),
        ResourceKind::TextureBuffer => Content::Data(reader.block(layouts, name, ty, 0)),
        ResourceKind::StructuredBuffer => {
            let stride = extra.tagged(STRIDE).or_zero();
            let element = reader.element(layouts, ty).filter(|&element| layouts[element].size == stride);
            let element = element.unwrap_or_else(|| blank_element(layouts, stride, 4));
            Content::Data(layouts.array(LayoutRule::Natural, element, None))
        }
        ResourceKind::Texture(_) | ResourceKind::TypedBuffer => {
            Content::Texel(declared_texel(reader, ty, extra.tagged(ELEMENT_TYPE).or_zero()).ok_or(Fault::Damaged)?)
        }
        ResourceKind::FeedbackTexture(_) => feedback(extra.tagged(FEEDBACK_KIND).or_zero()),
        _ => Content::Opaque,
    };
    let mut resource = Resource::new(name, kind, access, content, Span::NONE);
    let [space, slot, count] = [3, 4, 5].map(|position| record.at(position).number().filter(|&word| word != OPEN));
    (resource.request.space, resource.request.slot) = (space.or(slot.and(Some(0))), slot);
    resource.extents.extend((is_array || count != Some(1)).then_some(count.unwrap_or(0)));
    resource.is_block = matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
    resource.globally_coherent = class == ResourceClass::Uav && flag(7);
    resource.reorder_coherent = extra.tagged(REORDER_COHERENT).or_zero() != 0;
    resource.sample_count = if class == ResourceClass::Srv { record.at(7).or_zero() } else { 0 };
    Ok(resource)
}

/// The type of one resource of a record's symbol, and whether there is an array of them.
fn descriptor_type(module: &ll::Module, symbol: Node) -> Option<(ll::TypeId, bool)> {
    let &ll::Type::Pointer(whole, _) = module.definition(symbol.ty()?) else { return None };
    let element = |&ty: &_| if let ll::Type::Array(element, _) = *module.definition(ty) { Some(element) } else { None };
    std::iter::successors(Some(whole), element).last().map(|one| (one, one != whole))
}

fn writable(is_ordered: bool) -> Access {
    if is_ordered { Access::Ordered } else { Access::ReadWrite }
}

fn feedback(code: u32) -> Content {
    Content::Feedback(if code == 0 { FeedbackKind::MinMip } else { FeedbackKind::MipRegionUsed })
}

fn texel(component_type: u32, lanes: u32, is_native_16bit: bool) -> Option<Texel> {
    let normalized = component_type.checked_sub(FIRST_NORMALIZED);
    let normalized = normalized.map(|code| if code % 2 == 0 { Normalized::Snorm } else { Normalized::Unorm });
    let scalar = scalar_of_component(component_type, is_native_16bit)?;
    (lanes <= 4).then_some(Texel { scalar, lanes: lanes.max(1) as u16, normalized, is_half: false })
}

/// The lanes, and any width of 64 bits, show only in the first field of the resource's type.
fn declared_texel(reader: &LayoutReader, ty: ll::TypeId, component_type: u32) -> Option<Texel> {
    let ll::Type::Struct(_, fields) = reader.module.definition(ty) else { return None };
    let (component, lanes) = match reader.module.definition(*fields.first()?) {
        &ll::Type::Vector(component, lanes) => (reader.module.definition(component), lanes.into()),
        scalar => (scalar, 1),
    };
    let texel = texel(component_type, lanes, reader.is_native_16bit)?;
    let wide = stored_scalar(component, reader.is_native_16bit).filter(|scalar| scalar.bits() == 64);
    Some(Texel { scalar: wide.unwrap_or(texel.scalar), ..texel })
}

fn heap_resource(layouts: &mut Layouts, [basic, details]: [u32; 2], is_native_16bit: bool) -> Option<Resource> {
    let flags = Properties::from_bits_retain(basic);
    let access =
        if flags.contains(Properties::UAV) { writable(flags.contains(Properties::ORDERED)) } else { Access::Read };
    let kind = match kind_of_code(basic & 0xFF)? {
        ResourceKind::Sampler if flags.contains(Properties::COUNTER_OR_COMPARISON) => ResourceKind::ComparisonSampler,
        kind => kind,
    };
    let mut resource = Resource::new("heap", kind, access, Content::Opaque, Span::NONE);
    match kind {
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
            resource.content = Content::Data(layouts.structure(LayoutRule::Rows, "", Vec::new(), details));
        }
        ResourceKind::StructuredBuffer => {
            let element = blank_element(layouts, details, 1 << (basic >> 8 & 0xF).max(2));
            resource.content = Content::Data(layouts.array(LayoutRule::Natural, element, None));
        }
        ResourceKind::Texture(_) | ResourceKind::TypedBuffer => {
            resource.content = Content::Texel(texel(details & 0xFF, details >> 8 & 0xFF, is_native_16bit)?);
            resource.sample_count = details >> 16;
        }
        ResourceKind::FeedbackTexture(_) => resource.content = feedback(details),
        _ => {}
    }
    let globally_coherent = flags.contains(Properties::COHERENT);
    resource.reorder_coherent = flags.contains(Properties::REORDER_COHERENT);
    Some(Resource { placement: Placement::Heap, extents: vec![0], globally_coherent, ..resource })
}
