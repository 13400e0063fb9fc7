//! Sorts the globals into resources and constants, and records what each says about its binding.

use hilsa_core::{Access, BindingModel, Code, Reported, ResourceClass, ResourceId, ResourceKind, Span};
use hilsa_interface::{Content, GLOBALS_NAME, Placement, Resource};
use hilsa_sema::{Attributes, Block, GlobalId, Storage};

use crate::register::{Registers, Subject};
use crate::resource::as_resource;
use crate::{Constants, Describer, GlobalStorage, vulkan, warnings};

/// One past the last slot.
const SLOT_LIMIT: u64 = 1 << 32;

/// `$Globals` while its members are being met.
#[derive(Default)]
struct Loose {
    buffer: Option<ResourceId>,
    /// Each with the row that its `register` asks for.
    members: Vec<(GlobalId, Option<u32>)>,
}

impl Describer<'_> {
    /// Adds all resources, in the order in which implicit bindings are handed out.
    pub(crate) fn describe_globals(&mut self) -> Result<(), Reported> {
        let program = self.program;
        // A block has its turn at its closing brace, after the resources and blocks within it.
        let mut blocks: Vec<&Block> = program.blocks.values().iter().rev().collect();
        blocks.sort_by_key(|block| block.end);
        let mut blocks = blocks.into_iter().peekable();
        let mut loose = Loose::default();
        for (id, global) in program.globals.iter() {
            while let Some(block) = blocks.next_if(|block| block.end <= id.index()) {
                self.describe_block(block);
            }
            self.out.storage[id] = match global.storage {
                _ if program.types.innermost(global.ty).is_error() => GlobalStorage::Shader,
                Storage::Uniform if vulkan::built_ins(global).next().is_none() => {
                    self.describe_uniform(id, &mut loose)?
                }
                _ => self.vulkan_storage(global),
            };
        }
        blocks.for_each(|block| self.describe_block(block));
        if let Some(buffer) = loose.buffer {
            self.lay_out_globals(buffer, &loose.members);
        }
        Ok(())
    }

    fn describe_uniform(&mut self, id: GlobalId, loose: &mut Loose) -> Result<GlobalStorage, Reported> {
        let (global, types) = (&self.program[id], &self.program.types);
        let declared = as_resource(types, types.innermost(global.ty));
        let own_buffer = if declared.is_none() { self.own_buffer(global) } else { None };
        let is_loose = global.block.is_none() && own_buffer.is_none() && self.takes_room(global.ty);
        if is_loose && loose.buffer.is_none() {
            loose.buffer = Some(self.add_globals_buffer(global.span));
        }

        let first = self.out.interface.resources.len();
        self.add_resources(global)?;
        let held = &self.out.interface.resources[first..];
        if (global.block.is_some() || declared.is_none()) && held.iter().any(|it| it.kind.is_structured()) {
            self.holders_of_structured_buffers.push(id);
        }
        let in_block = global.block.is_some();
        let subject = match declared {
            Some(resource) => Subject::Resource(resource.kind, resource.access),
            None if types.as_struct(types.innermost(global.ty)).is_some() => {
                let classes = ResourceClass::ALL.map(|class| held.iter().any(|resource| resource.class() == class));
                Subject::Instance { classes, in_block }
            }
            None => Subject::Number { in_block },
        };
        let registers = self.request_bindings(first, &global.name.base, &global.attributes, subject, global.span);
        if is_loose {
            loose.members.push((id, registers.row));
        }
        Ok(GlobalStorage::Uniform {
            constants: own_buffer.map(Constants::Whole),
            first_resource: ResourceId(first as u32),
        })
    }

    /// Its content follows once all its members are known.
    fn add_globals_buffer(&mut self, span: Span) -> ResourceId {
        let mut buffer = Resource::new(GLOBALS_NAME, ResourceKind::ConstantBuffer, Access::Read, Content::Opaque, span);
        // In DXIL, `-auto-binding-space` does not move it.
        buffer.request.space = (self.dialect.target.info().binding == BindingModel::Registers).then_some(0);
        self.out.interface.add_resource(buffer)
    }

    fn describe_block(&mut self, block: &Block) {
        let kind = if block.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let (name, subject) = (&*block.name.base, Subject::Resource(kind, Access::Read));
        let members = self.block_constants(block);
        if members.is_empty() {
            self.registers(&block.attributes, name, subject);
            return;
        }
        let mut buffer = Resource::new(name, kind, Access::Read, Content::Opaque, block.span);
        self.apply_placement(&mut buffer, &block.attributes);
        let id = self.out.interface.add_resource(buffer);
        self.request_bindings(id.0 as usize, name, &block.attributes, subject, block.span);
        self.lay_out_block(id, &members);
    }

    /// Applies what a declaration says about binding to its resources, which are those from `first` on.
    fn request_bindings(
        &mut self,
        first: usize,
        name: &str,
        attributes: &Attributes,
        subject: Subject,
        span: Span,
    ) -> Registers {
        let registers = self.registers(attributes, name, subject);
        self.request_slots(first, registers, span);
        self.apply_vulkan_attributes(first, attributes, name);
        self.warn_of_implicit_bindings(first);
        registers
    }

    /// Numbers the resources from `first` on, each class from its own register.
    fn request_slots(&mut self, first: usize, registers: Registers, span: Span) {
        let mut taken = [0u64; 4];
        for resource in &mut self.out.interface.resources[first..] {
            let (class, count) = (resource.class(), resource.count().unwrap_or(1));
            let (start, space) = registers.of(class);
            resource.request.space = space;
            resource.request.class = registers.other_class;
            let Some(start) = start else { continue };
            let slot = u64::from(start) + taken[class as usize];
            taken[class as usize] += u64::from(count);
            if slot + u64::from(count) > SLOT_LIMIT {
                let (name, letter) = (&resource.name, class.letter());
                self.diagnostics.error(
                    Code::OutOfBindings,
                    span,
                    format!("`{name}` runs past the last register, {letter}{}", u32::MAX),
                );
                return;
            }
            resource.request.slot = Some(slot as u32);
        }
    }

    fn warn_of_implicit_bindings(&mut self, first: usize) {
        for resource in &self.out.interface.resources[first..] {
            let request = resource.request;
            if resource.placement == Placement::Descriptor && request.slot.or(request.vulkan_binding).is_none() {
                let message = format!("`{}` has no register, so the compiler picks one", resource.name);
                self.diagnostics.warn(warnings::IMPLICIT_BINDING, resource.span, message);
            }
        }
    }
}
