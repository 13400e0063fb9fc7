//! Handles: finding a resource's descriptor, and what lies in a buffer.

use hilsa_core::{Access, Code, ResourceId, ResourceKind, Scalar};
use hilsa_interface::{Placement, Resource};
use hilsa_ir::{Flags, Op, TypeId, Value};
use spirv::{Capability, Op as Opcode, StorageClass, Word};

use super::memory::Place;
use super::{Body, Marks};
use crate::module::{Descriptor, DescriptorKey, Facet, Form, Index, is_coherent};

/// The capability for an index that differs between lanes.
fn non_uniform_indexing(resource: &Resource) -> Capability {
    match (resource.kind, resource.access) {
        (ResourceKind::AccelerationStructure, _) => Capability::ShaderNonUniform,
        (ResourceKind::ConstantBuffer, _) => Capability::UniformBufferArrayNonUniformIndexing,
        (ResourceKind::SubpassInput { .. }, _) => Capability::InputAttachmentArrayNonUniformIndexing,
        (ResourceKind::TypedBuffer, Access::Read) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        (ResourceKind::TypedBuffer, _) => Capability::StorageTexelBufferArrayNonUniformIndexing,
        (ResourceKind::Texture(_) | ResourceKind::SampledTexture(_), Access::Read)
        | (ResourceKind::Sampler | ResourceKind::ComparisonSampler, _) => {
            Capability::SampledImageArrayNonUniformIndexing
        }
        (ResourceKind::Texture(_), _) => Capability::StorageImageArrayNonUniformIndexing,
        _ => Capability::StorageBufferArrayNonUniformIndexing,
    }
}

impl<'a> Body<'_, 'a> {
    fn resource_id(&self, handle: Value) -> ResourceId {
        let Op::Handle(id) = self.function[handle].op else { unreachable!("optimisation has traced every handle") };
        id
    }

    pub(super) fn resource(&self, handle: Value) -> &'a Resource {
        &self.module.interface[self.resource_id(handle)]
    }

    /// The place of one descriptor. Its form is that of a buffer's content.
    pub(super) fn descriptor(&mut self, handle: Value, facet: Facet) -> (Descriptor, Place) {
        let (resource, mut index) = (self.resource(handle), self.function.args(handle).first().copied());
        if resource.placement == Placement::ShaderRecord && !self.module.entry.is_ray_tracing() {
            self.module.error(Code::WrongStage, "only a ray-tracing shader has a shader record");
        }
        let mut element = None;
        if let Some(index) = index.take_if(|_| self.module.is_flattened(resource)) {
            element = self.known(index).filter(|&element| Some(element) < resource.count()).or_else(|| {
                let message = "`-fspv-flatten-resource-arrays` needs a constant index within the array";
                self.module.diagnostics.error(Code::NotConstant, self.function[handle].location.span, message);
                Some(0)
            });
        }
        let flags = self.function[handle].flags;
        let is_made_coherent =
            flags.contains(Flags::COHERENT) && resource.placement == Placement::Heap && resource.access != Access::Read;
        let descriptor = self.module.descriptor(DescriptorKey {
            resource: self.resource_id(handle),
            facet,
            element,
            is_made_coherent,
        });
        let mut place = Place::new(descriptor.variable, TypeId::HANDLE);
        place.is_coherent = is_made_coherent || is_coherent(resource);
        if let Some(index) = index {
            place.is_non_uniform = flags.contains(Flags::NON_UNIFORM) && self.known(index).is_none();
            place.indices.push(if place.is_non_uniform {
                // Vulkan asks for the mark on the resource alone, but drivers look for it here, where DXC puts it too.
                let (ty, id) = (self.module.ty(self.type_of(index)), self.id(index));
                self.once(Opcode::CopyObject, ty, &[id], Marks::NON_UNIFORM)
            } else {
                let position = self.index(index).within(resource.count());
                self.index_id(position)
            });
        }
        if place.is_non_uniform {
            self.module.require(Capability::ShaderNonUniform);
            self.module.require(non_uniform_indexing(resource));
        }
        (descriptor, place)
    }

    /// Loads an image, a sampler or an acceleration structure. Gives the marks for what is made of it, too.
    pub(super) fn load_descriptor(&mut self, handle: Value) -> (Descriptor, Word, Marks) {
        let (descriptor, place) = self.descriptor(handle, Facet::Main);
        let pointer = self.address(&place, descriptor.ty);
        (descriptor, self.once(Opcode::Load, descriptor.ty, &[pointer], place.marks()), place.marks())
    }

    /// An opaque resource as its value, and a buffer as a pointer.
    pub(super) fn handle_as_operand(&mut self, handle: Value) -> Word {
        let (descriptor, place) = self.descriptor(handle, Facet::Main);
        if place.class == StorageClass::UniformConstant {
            self.load_descriptor(handle).1
        } else {
            self.address(&place, descriptor.ty)
        }
    }

    fn content(&mut self, handle: Value, facet: Facet, ty: TypeId) -> Place {
        let (descriptor, mut place) = self.descriptor(handle, facet);
        place.indices.extend(descriptor.is_wrapped.then(|| self.module.u32(0)));
        Place { ty, ..place }
    }

    pub(super) fn buffer_content(&mut self, handle: Value, ty: TypeId) -> Place {
        self.content(handle, Facet::Main, ty)
    }

    /// The 32-bit words at an offset in a byte-address buffer, or for an atomic one of 64 bits.
    pub(super) fn buffer_words(&mut self, handle: Value, offset: Value, seen: TypeId) -> Place {
        let (facet, word) =
            if seen.component().bits() == 64 { (Facet::WideWords, Scalar::U64) } else { (Facet::Main, Scalar::U32) };
        let first = match self.index(offset) {
            Index::Constant(offset) => Index::Constant(offset / word.bytes()),
            Index::Computed(offset) => {
                let (ty, shift) = (self.module.ty(TypeId::U32), self.module.u32(word.bytes().ilog2()));
                Index::Computed(self.once(Opcode::ShiftRightLogical, ty, &[offset, shift], Marks::empty()))
            }
        };
        let form = Form::Scattered { scalar: word, first, lane: None };
        Place { form, ..self.content(handle, facet, seen.with_component(word)) }
    }

    pub(super) fn buffer_length(&mut self, handle: Value) -> Word {
        let operands = [self.handle_as_operand(handle), 0];
        let length = self.op(Opcode::ArrayLength, TypeId::U32, &operands);
        if self.resource(handle).kind != ResourceKind::ByteBuffer {
            return length;
        }
        let word_bytes = self.module.u32(4);
        self.op(Opcode::IMul, TypeId::U32, &[length, word_bytes])
    }

    pub(super) fn update_counter(&mut self, handle: Value, increment: bool) -> Word {
        let (counter, one) = (self.content(handle, Facet::Counter, TypeId::U32), self.module.u32(1));
        let opcode = if increment { Opcode::AtomicIAdd } else { Opcode::AtomicISub };
        let before = self.atomic_at(opcode, &counter, TypeId::U32, &[one]);
        if increment { before } else { self.op(Opcode::ISub, TypeId::U32, &[before, one]) }
    }
}
