//! Sorts the globals into resources and constants, and splits the resources off struct instances.

use std::fmt::Write;

use hilsa_core::{Access, Reported, ResourceId, ResourceKind, Span, Target};
use hilsa_interface::{Content, GLOBALS_NAME, Placement, Resource};
use hilsa_sema::{Attributes, Block, Global, GlobalId, Modifiers, Storage, Struct, Type, TypeId};

use crate::register::{Registers, Subject};
use crate::resource::{as_resource, extents};
use crate::{Constants, Describer, Home, vulkan, warnings};

/// The most resources that a shader may declare, each member of a struct instance counted.
const MAX_RESOURCES: usize = 1 << 17;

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
            self.out.homes[id] = match global.storage {
                Storage::Uniform if vulkan::built_ins(global).next().is_none() => {
                    self.describe_uniform(id, &mut loose)?
                }
                _ => self.vulkan_home(global),
            };
        }
        blocks.for_each(|block| self.describe_block(block));
        if let Some(buffer) = loose.buffer {
            self.lay_out_globals(buffer, &loose.members);
        }
        Ok(())
    }

    fn describe_uniform(&mut self, id: GlobalId, loose: &mut Loose) -> Result<Home, Reported> {
        let (global, types) = (&self.program[id], &self.program.types);
        let element = types.innermost(global.ty);
        let declared = as_resource(types, element);
        let mut constants = None;
        if declared.is_none() {
            constants = self.own_buffer(global).map(Constants::Whole);
        }
        let is_loose = global.block.is_none() && constants.is_none() && self.takes_room(global.ty);
        if is_loose && loose.buffer.is_none() {
            let mut buffer =
                Resource::new(GLOBALS_NAME, ResourceKind::ConstantBuffer, Access::Read, Content::Opaque, global.span);
            // In DXIL, `-auto-binding-space` does not move it.
            buffer.request.space = (self.dialect.target == Target::Dxil).then_some(0);
            loose.buffer = Some(self.out.interface.add_resource(buffer));
        }

        let first = self.out.interface.resources.len();
        self.add_resources(global, global.ty, &mut global.name.base.to_string(), &global.attributes)?;
        let in_block = global.block.is_some();
        if (in_block || declared.is_none())
            && self.out.interface.resources[first..].iter().any(|it| it.kind.is_structured())
        {
            self.holders_of_structured_buffers.push(id);
        }
        let subject = match declared {
            Some(resource) => Subject::Resource(resource.kind, resource.access),
            None if types.as_struct(element).is_some() => {
                let mut classes = [false; 4];
                self.out.interface.resources[first..].iter().for_each(|it| classes[it.class() as usize] = true);
                Subject::Instance { classes, in_block }
            }
            None => Subject::Number { in_block },
        };
        let registers = self.registers(&global.attributes, &global.name.base, subject);
        self.request_slots(first, registers, global.span);
        self.apply_vulkan_attributes(first, &global.attributes, &global.name.base);
        self.warn_of_implicit_bindings(first);
        if is_loose {
            loose.members.push((id, registers.row));
        }
        Ok(Home::Uniform { constants, first_resource: ResourceId(first as u32) })
    }

    /// Adds the resources of the part of `global` that has the type `ty` and is called `path`, depth first.
    fn add_resources(
        &mut self,
        global: &Global,
        ty: TypeId,
        path: &mut String,
        own: &Attributes,
    ) -> Result<(), Reported> {
        let types = &self.program.types;
        if !types.is_intangible(ty) || types.element_count(ty) == Some(0) {
            return Ok(());
        }
        if let Some(declared) = as_resource(types, types.innermost(ty)) {
            if self.out.interface.resources.len() == MAX_RESOURCES {
                let message = format!("a shader may have at most {MAX_RESOURCES} resources");
                return Err(self.diagnostics.error(global.span, message));
            }
            let mut resource = self.out.new_resource(types, path.as_str(), declared, global.span);
            resource.extents = extents(types, ty);
            resource.globally_coherent =
                [own, &global.attributes].iter().any(|it| it.has(Modifiers::GLOBALLY_COHERENT));
            self.apply_image_format(&mut resource, own);
            if let Some(element) = declared.element.filter(|_| declared.kind.is_structured()) {
                self.out.layouter.note_element(element, global.span);
            }
            if ty == global.ty
                && self.apply_placement(&mut resource, own)
                && let Some(contents) = declared.element
            {
                resource.content = Content::Data(self.out.contents(types, contents, self.out.layouter.rules.storage));
            }
            self.out.interface.add_resource(resource);
            return Ok(());
        }
        let (stem, before) = (path.len(), self.out.interface.resources.len());
        match types.get(ty) {
            Type::Array(element, length) => {
                for index in 0..length.unwrap_or(0) {
                    _ = write!(path, ".{index}");
                    self.add_resources(global, element, path, own)?;
                    path.truncate(stem);
                    if self.out.interface.resources.len() == before {
                        break;
                    }
                }
            }
            Type::Struct(id) => {
                path.push('.');
                self.add_member_resources(global, &types.structs[id], path)?;
                path.truncate(stem);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_member_resources(&mut self, global: &Global, record: &Struct, path: &mut String) -> Result<(), Reported> {
        let (types, stem) = (&self.program.types, path.len());
        if let Some(base) = record.base.and_then(|base| types.as_struct(base)) {
            _ = write!(path, "{}::", base.name.base);
            self.add_member_resources(global, base, path)?;
            path.truncate(stem);
        }
        for field in &record.fields {
            path.push_str(&field.name);
            self.add_resources(global, field.ty, path, &field.attributes)?;
            path.truncate(stem);
        }
        Ok(())
    }

    /// Numbers the resources from `first` on, each class from its own register.
    fn request_slots(&mut self, first: usize, registers: Registers, span: Span) {
        let mut taken = [0u64; 4];
        for resource in &mut self.out.interface.resources[first..] {
            let (class, count) = (resource.class(), resource.count().unwrap_or(1));
            let (start, space) = registers.of(class);
            resource.request.space = space;
            let Some(start) = start else { continue };
            let slot = u64::from(start) + taken[class as usize];
            taken[class as usize] += u64::from(count);
            if slot + u64::from(count) > SLOT_LIMIT {
                let (name, letter) = (&resource.name, class.letter());
                self.diagnostics.error(span, format!("`{name}` runs past the last register, {letter}{}", u32::MAX));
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
                self.diagnostics.warn(&warnings::IMPLICIT_BINDING, resource.span, message);
            }
        }
    }

    fn describe_block(&mut self, block: &Block) {
        let kind = if block.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let registers = self.registers(&block.attributes, &block.name.base, Subject::Resource(kind, Access::Read));
        let members = self.block_constants(block);
        if members.is_empty() {
            return;
        }
        let mut buffer = Resource::new(&*block.name.base, kind, Access::Read, Content::Opaque, block.span);
        self.apply_placement(&mut buffer, &block.attributes);
        let id = self.out.interface.add_resource(buffer);
        let first = id.0 as usize;
        self.request_slots(first, registers, block.span);
        self.apply_vulkan_attributes(first, &block.attributes, &block.name.base);
        self.warn_of_implicit_bindings(first);
        self.lay_out_block(id, &members);
    }
}
