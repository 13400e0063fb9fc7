//! The variables of resources, with their bindings.

use hilsa_core::{Access, Code, ResourceId, ResourceKind, Scalar, TextureShape};
use hilsa_interface::{Binding, Content, Placement, Resource, Shape};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op as Opcode, StorageClass, Word};

use super::buffers::{BlockContent, BlockKind};
use super::{Extension, Form, Image, ModuleEmitter, Variable, names};

/// One of the variables that a resource may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Facet {
    Main,
    Counter,
    /// A byte-address buffer seen as 64-bit words, at the same binding: an atomic needs a pointer of its own width.
    WideWords,
}

#[derive(Clone, Copy)]
pub(crate) struct Descriptor {
    /// Its form is that of one buffer's content.
    pub variable: Variable,
    /// The type of one descriptor.
    pub ty: Word,
    pub image: Option<Image>,
    /// Whether the content is the only member of the buffer's struct.
    pub is_wrapped: bool,
}

/// What tells a resource's variables apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DescriptorKey {
    pub resource: ResourceId,
    pub facet: Facet,
    /// If an array is split into variables.
    pub element: Option<u32>,
    /// A heap as `globallycoherent` variables see it.
    pub is_made_coherent: bool,
}

impl DescriptorKey {
    fn binding(self, resource: &Resource) -> Option<Binding> {
        let first = if self.facet == Facet::Counter { resource.counter } else { resource.binding }?;
        Some(Binding { slot: first.slot.wrapping_add(self.element.unwrap_or(0)), ..first })
    }

    fn counter(self) -> Self {
        Self { facet: Facet::Counter, ..self }
    }
}

pub(super) type DescriptorCache = FxHashMap<DescriptorKey, Descriptor>;

impl ModuleEmitter<'_> {
    /// Whether each element of this array is a variable of its own.
    pub fn is_flattened(&self, resource: &Resource) -> bool {
        self.options.flatten_resource_arrays && !resource.extents.is_empty() && resource.count().is_some()
    }

    pub fn descriptor(&mut self, mut key: DescriptorKey) -> Descriptor {
        key.is_made_coherent &= key.facet != Facet::Counter;
        let descriptor = self.descriptors.get(&key).copied().unwrap_or_else(|| {
            let declared = self.at(self.interface[key.resource].span, |this| this.declare_descriptor(key));
            self.descriptors.insert(key, declared);
            declared
        });
        self.entry.mention(descriptor.variable);
        descriptor
    }

    /// Declares the resources that no code uses.
    pub(super) fn preserve_bindings(&mut self) {
        for (id, resource) in self.interface.all_resources() {
            let is_part_of_texture = resource.vulkan.combined && resource.content == Content::Opaque;
            if resource.binding.is_none() || is_part_of_texture {
                continue;
            }
            let count = resource.count().filter(|_| self.is_flattened(resource));
            for element in (0..count.unwrap_or(1)).map(|element| count.and(Some(element))) {
                let key = DescriptorKey { resource: id, facet: Facet::Main, element, is_made_coherent: false };
                self.descriptor(key);
                if resource.counter.is_some() {
                    self.descriptor(key.counter());
                }
            }
        }
    }

    /// A driver may take two variables for two pieces of memory, unless it is told otherwise.
    pub(super) fn decorate_aliases(&mut self) {
        let mut variables = Vec::new();
        for (&key, descriptor) in &self.descriptors {
            let resource = &self.interface[key.resource];
            if let Some(Binding { space, slot }) = key.binding(resource).filter(|_| resource.access != Access::Read) {
                variables.push(((space, slot), descriptor.variable.id));
            }
        }
        variables.sort_unstable();
        for &(_, variable) in variables.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1).flatten() {
            self.out.decorate(variable, Decoration::Aliased, &[]);
        }
    }

    fn declare_descriptor(&mut self, key: DescriptorKey) -> Descriptor {
        let (resource, facet, element) = (&self.interface[key.resource], key.facet, key.element);
        // A decoration can only name what is declared before its target.
        let names_counter = self.options.reflect && facet == Facet::Main && resource.counter.is_some();
        let counter = names_counter.then(|| self.descriptor(key.counter()).variable.id);
        let mut descriptor = self.descriptor_type(resource, facet);
        let ty = match resource.count() {
            _ if element.is_some() || resource.extents.is_empty() && resource.placement != Placement::Heap => {
                descriptor.ty
            }
            Some(count) if resource.placement != Placement::Heap => self.array_type(descriptor.ty, count),
            _ => {
                self.require(Capability::RuntimeDescriptorArray);
                self.out.ty(Opcode::TypeRuntimeArray, &[descriptor.ty])
            }
        };
        let prefix = if facet == Facet::Counter { "counter.var." } else { "" };
        let suffix = element.map(|element| format!("[{element}]")).unwrap_or_default();
        let variable = self.new_variable(descriptor.variable.class, ty, &[prefix, &resource.name, &suffix].concat());
        descriptor.variable.id = variable;

        if let Some(Binding { space, slot }) = key.binding(resource) {
            self.out.decorate(variable, Decoration::DescriptorSet, &[space]);
            self.out.decorate(variable, Decoration::Binding, &[slot]);
        }
        if facet != Facet::Counter {
            self.decorate_resource(variable, resource, key.is_made_coherent);
        }
        if let Some(counter) = counter {
            self.require_extension(Extension::HLSL_FUNCTIONALITY);
            self.out.annotations.push(Opcode::DecorateId, &[variable, Decoration::CounterBuffer as Word], &[counter]);
        }
        descriptor
    }

    /// A descriptor whose variable is not declared yet.
    fn descriptor_type(&mut self, resource: &Resource, facet: Facet) -> Descriptor {
        let content = match (facet, resource.content, resource.kind) {
            (Facet::Counter, ..) => BlockContent::Counter,
            (Facet::WideWords, ..) => BlockContent::Words(Scalar::U64),
            (_, _, ResourceKind::ByteBuffer) => BlockContent::Words(Scalar::U32),
            (_, Content::Data(layout), _) => BlockContent::Data(resource.vulkan.rows.unwrap_or(layout)),
            _ => return self.opaque_type(resource),
        };
        let kind = self.block_kind(resource, facet);
        let block = self.block(content, kind, &names::block(&self.interface.layouts, resource, content));
        let variable = Variable { id: 0, class: kind.class, form: block.laid.form };
        Descriptor { variable, ty: block.laid.ty, image: None, is_wrapped: block.is_wrapped }
    }

    fn block_kind(&self, resource: &Resource, facet: Facet) -> BlockKind {
        let is_storage = resource.kind != ResourceKind::ConstantBuffer;
        let class = match resource.placement {
            Placement::PushConstant => StorageClass::PushConstant,
            Placement::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            _ if is_storage && self.has_version(4) => StorageClass::StorageBuffer,
            _ => StorageClass::Uniform,
        };
        BlockKind {
            class,
            is_buffer_block: is_storage && class == StorageClass::Uniform,
            is_non_writable: is_storage && resource.access == Access::Read && facet != Facet::Counter,
        }
    }

    fn opaque_type(&mut self, resource: &Resource) -> Descriptor {
        let image = resource.texel().map(|texel| self.declare_image(resource, texel));
        let ty = match (image, resource.kind) {
            (Some(image), _) if image.is_combined => self.sampled_image_type(image),
            (Some(image), _) => image.ty,
            (None, ResourceKind::AccelerationStructure) => {
                if !self.entry.is_ray_tracing() {
                    self.require(Capability::RayQueryKHR);
                }
                self.named_type(Opcode::TypeAccelerationStructureKHR, &[], "accelerationStructureNV")
            }
            (None, kind) => {
                if matches!(kind, ResourceKind::FeedbackTexture(_)) {
                    self.error(
                        Code::NotInSpirv,
                        format!("Vulkan has no sampler feedback, which `{}` records", resource.name),
                    );
                }
                self.named_type(Opcode::TypeSampler, &[], "type.sampler")
            }
        };
        let variable = Variable { id: 0, class: StorageClass::UniformConstant, form: Form::Plain };
        Descriptor { variable, ty, image, is_wrapped: false }
    }

    fn decorate_resource(&mut self, variable: Word, resource: &Resource, is_made_coherent: bool) {
        if let Some(index) = resource.vulkan.input_attachment {
            self.out.decorate(variable, Decoration::InputAttachmentIndex, &[index]);
        }
        if (is_made_coherent || is_coherent(resource)) && !self.has_vulkan_memory_model() {
            self.out.decorate(variable, Decoration::Coherent, &[]);
        }
        if resource.texel().is_some_and(|texel| texel.scalar.is_min_precision()) {
            self.out.decorate(variable, Decoration::RelaxedPrecision, &[]);
        }
        if self.options.reflect && !matches!(resource.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler) {
            self.require_extension(Extension::HLSL_FUNCTIONALITY);
            self.require_extension(Extension::USER_TYPE);
            let user_type = self.user_type(resource);
            self.out.decorate_string(variable, Decoration::UserTypeGOOGLE, &user_type);
        }
        self.decorate_as_spelled(variable, &resource.vulkan.decorations);
    }

    /// The type as `-fspv-reflect` records it, such as `texture2dms:<float4,8>`.
    fn user_type(&self, resource: &Resource) -> String {
        let (name, element) = (type_name(resource).to_lowercase(), self.element_name(resource));
        match (resource.is_block, resource.sample_count) {
            (true, _) => if resource.kind == ResourceKind::ConstantBuffer { "cbuffer" } else { "tbuffer" }.into(),
            _ if element.is_empty() => name,
            (_, 0) => format!("{name}:<{element}>"),
            (_, samples) => format!("{name}:<{element},{samples}>"),
        }
    }

    fn element_name(&self, resource: &Resource) -> String {
        let layouts = &self.interface.layouts;
        match resource.content {
            Content::Texel(texel) if texel.lanes == 1 => texel.scalar.hlsl_name().into(),
            Content::Texel(texel) => format!("{}{}", texel.scalar.hlsl_name(), texel.lanes),
            Content::Data(layout) => match layouts[layout].shape {
                Shape::Array { element, length: None, .. } => layouts[element].name.to_string(),
                _ => layouts[layout].name.to_string(),
            },
            Content::Opaque | Content::Feedback(_) => String::new(),
        }
    }
}

/// Whether other invocations must see a write at once. The order of a rasteriser-ordered view means nothing without.
pub(crate) fn is_coherent(resource: &Resource) -> bool {
    resource.globally_coherent || resource.access == Access::Ordered
}

/// The name of a resource's type in HLSL.
pub(super) fn type_name(resource: &Resource) -> String {
    const SHAPES: [&str; 9] = ["1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray"];
    let access = ["", "RW", "RasterizerOrdered"][resource.access as usize];
    let shape = resource.kind.shape().map_or("", |shape: TextureShape| SHAPES[shape as usize]);
    let (access, kind) = match resource.kind {
        ResourceKind::Texture(_) => (access, "Texture"),
        ResourceKind::TypedBuffer => (access, "Buffer"),
        ResourceKind::StructuredBuffer => (access, "StructuredBuffer"),
        ResourceKind::ByteBuffer => (access, "ByteAddressBuffer"),
        ResourceKind::SampledTexture(_) => ("", "SampledTexture"),
        ResourceKind::FeedbackTexture(_) => ("", "FeedbackTexture"),
        ResourceKind::SubpassInput { multisampled } => {
            ("", if multisampled { "SubpassInputMS" } else { "SubpassInput" })
        }
        ResourceKind::AppendBuffer => ("", "AppendStructuredBuffer"),
        ResourceKind::ConsumeBuffer => ("", "ConsumeStructuredBuffer"),
        ResourceKind::ConstantBuffer => ("", "ConstantBuffer"),
        ResourceKind::TextureBuffer => ("", "TextureBuffer"),
        ResourceKind::Sampler => ("", "SamplerState"),
        ResourceKind::ComparisonSampler => ("", "SamplerComparisonState"),
        ResourceKind::AccelerationStructure => ("", "RaytracingAccelerationStructure"),
    };
    [access, kind, shape].concat()
}
