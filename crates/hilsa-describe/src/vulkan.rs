//! The `vk::` attributes of globals. For DXIL the checker has dropped them all.

use hilsa_core::{Access, Code, Diagnostic, ResourceId, ResourceKind, Scalar, Span};
use hilsa_interface::{
    Content, Decoration, Direction, ImageFormat, InlineOperands, LayoutRule, Placement, Resource, Role, SpecConstant,
    Varying, VaryingType, VulkanEntry, VulkanSlot,
};
use hilsa_sema::{Attribute, Attributes, DecorationOperands, ExprKind, Global, Modifiers, Storage, attributes};

use crate::{Describer, Description, GlobalStorage};

/// An attribute that takes a buffer out of the descriptor sets.
#[derive(Clone, Copy)]
struct Placing {
    placement: Placement,
    /// What it makes of the buffer, in words.
    role: &'static str,
    span: Span,
}

fn placing(attributes: &Attributes) -> Option<Placing> {
    attributes.list.iter().find_map(|&(ref attribute, span)| match attribute {
        Attribute::VkPushConstant => Some(Placing { placement: Placement::PushConstant, role: "push constants", span }),
        Attribute::VkShaderRecord => {
            Some(Placing { placement: Placement::ShaderRecord, role: "a shader record", span })
        }
        _ => None,
    })
}

/// What `vk::ext_builtin_input` and `vk::ext_builtin_output` make of a global.
pub(crate) fn built_ins(global: &Global) -> impl Iterator<Item = ((Direction, u32), Span)> {
    let inputs = attributes!(global.attributes, Attribute::VkExtBuiltinInput(it) => (Direction::Input, *it));
    inputs.chain(attributes!(global.attributes, Attribute::VkExtBuiltinOutput(it) => (Direction::Output, *it)))
}

/// Notes the capabilities and extensions that a declaration asks for.
pub(crate) fn add_requirements(entry: &mut VulkanEntry, attributes: &Attributes) {
    entry.capabilities.extend(attributes!(attributes, Attribute::VkExtCapability(it) => *it).map(|it| it.0));
    entry.extensions.extend(attributes!(attributes, Attribute::VkExtExtension(it) => it.clone()).map(|it| it.0));
}

impl Description {
    /// Gives every entry point the capabilities and extensions that a struct in use, or a field of it, asks for.
    pub fn require(&mut self, attributes: &Attributes) {
        self.interface.entries.iter_mut().for_each(|entry| add_requirements(&mut entry.vulkan, attributes));
    }
}

/// Applies one attribute to the resources of a declaration, or says why it suits none of them.
fn apply(attribute: &Attribute, resources: &mut [Resource]) -> Result<(), &'static str> {
    match *attribute {
        Attribute::VkBinding { .. } if resources.is_empty() => {
            return Err("is no resource, and cannot have a `vk::binding`");
        }
        Attribute::VkBinding { binding, set } => {
            let mut next = Some(binding);
            for resource in resources {
                let binding = next.ok_or("has members past the last binding")?;
                (resource.request.vulkan_binding, resource.request.vulkan_set) = (Some(binding), set);
                next = binding.checked_add(resource.count().unwrap_or(1));
            }
        }
        Attribute::VkCounterBinding(binding) => {
            let counted = resources.iter_mut().find(|it| it.kind.is_structured() && it.access != Access::Read);
            counted.ok_or("is no writable structured buffer, and has no counter")?.request.counter_binding =
                Some(binding);
        }
        Attribute::VkInputAttachmentIndex(index) => {
            let input = resources.iter_mut().find(|it| matches!(it.kind, ResourceKind::SubpassInput { .. }));
            input.ok_or("is no subpass input, and has no attachment")?.vulkan.input_attachment = Some(index);
        }
        _ => {}
    }
    Ok(())
}

impl Describer<'_> {
    /// The home of a global that is no uniform.
    pub(crate) fn vulkan_storage(&mut self, global: &Global) -> GlobalStorage {
        if let Storage::SpecConstant { id, default } = global.storage {
            let constant = SpecConstant { name: global.name.base.as_str().into(), id, default, span: global.span };
            return GlobalStorage::SpecConstant(self.out.interface.add_spec_constant(constant));
        }
        if let Some(class) = global.attributes.storage_class() {
            let ty = VaryingType::Record(self.out.contents(&self.program.types, global.ty, LayoutRule::Natural));
            return self.global_varying(global, Direction::InOut, ty, VulkanSlot::StorageClass(class));
        }
        if attributes!(global.attributes, Attribute::VkInputAttachmentIndex(_) => ()).next().is_some() {
            self.diagnostics.error(
                Code::InvalidVulkanResource,
                global.span,
                format!("the host cannot attach `{}`, which is `static`", global.name),
            );
        }
        let mut built_ins = built_ins(global);
        let Some(((direction, builtin), span)) = built_ins.next() else { return GlobalStorage::Shader };
        if let Some((_, second)) = built_ins.find(|&(other, _)| other != (direction, builtin)) {
            self.diagnostics.error(
                Code::InvalidVulkanResource,
                second,
                format!("`{}` cannot be two built-in variables", global.name),
            );
        } else if global.storage != Storage::Static || direction == Direction::Input && !global.ty.is_const() {
            let keywords = if direction == Direction::Input { "static const" } else { "static" };
            self.diagnostics.error(
                Code::InvalidVulkanResource,
                global.span,
                format!("the built-in variable `{}` must be `{keywords}`", global.name),
            );
        }
        let Some(ty) = self.numeric_type(global.ty).map(VaryingType::Numeric) else {
            self.diagnostics.error(
                Code::InvalidVulkanResource,
                global.span,
                "a built-in variable must be a number, a vector or an array of them",
            );
            return GlobalStorage::Shader;
        };
        let vulkan = VulkanSlot::BuiltIn(builtin);
        if let Some((id, earlier)) = self.out.interface.all_varyings().find(|(_, it)| it.vulkan == vulkan) {
            if (earlier.direction, &earlier.ty) != (direction, &ty) {
                let message = format!("built-in variable {builtin} is declared again with another type or direction");
                self.diagnostics.report(
                    Diagnostic::error(Code::InvalidVulkanResource, span, message)
                        .related(earlier.span, "first declared here"),
                );
            }
            return GlobalStorage::BuiltIn(id);
        }
        self.global_varying(global, direction, ty, vulkan)
    }

    fn global_varying(
        &mut self,
        global: &Global,
        direction: Direction,
        ty: VaryingType,
        vulkan: VulkanSlot,
    ) -> GlobalStorage {
        let decorations = self.decorations(&global.attributes);
        let varying = Varying::new(&*global.name.base, direction, Role::Global, ty, global.span);
        GlobalStorage::BuiltIn(self.out.interface.add_varying(Varying { vulkan, decorations, ..varying }))
    }

    /// The buffer of a struct that is the push constants or the shader record.
    pub(crate) fn own_buffer(&mut self, global: &Global) -> Option<ResourceId> {
        let (placing, types) = (placing(&global.attributes)?, &self.program.types);
        if types.as_struct(global.ty).is_none() {
            self.refuse_placing(placing);
            return None;
        }
        let content = Content::Data(self.out.contents(types, global.ty, self.out.layouter.rules.storage));
        let mut buffer =
            Resource::new(&*global.name.base, ResourceKind::ConstantBuffer, Access::Read, content, global.span);
        buffer.vulkan.is_plain_struct = true;
        self.apply_placement(&mut buffer, &global.attributes);
        Some(self.out.interface.add_resource(buffer))
    }

    fn refuse_placing(&mut self, Placing { role, span, .. }: Placing) {
        self.diagnostics.error(
            Code::InvalidVulkanResource,
            span,
            format!("only a struct, a `ConstantBuffer` or a `cbuffer` can be {role}"),
        );
    }

    /// Makes `buffer` the push constants or the shader record if its attributes say so. Tells whether they do.
    pub(crate) fn apply_placement(&mut self, buffer: &mut Resource, attributes: &Attributes) -> bool {
        let Some(placing @ Placing { placement, role, span }) = placing(attributes) else { return false };
        if buffer.kind != ResourceKind::ConstantBuffer || !buffer.extents.is_empty() {
            self.refuse_placing(placing);
            return false;
        }
        if let Some(((), binding)) = attributes!(attributes, Attribute::VkBinding { .. } => ()).next() {
            self.diagnostics.error(Code::InvalidVulkanResource, binding, format!("{role} cannot have a `vk::binding`"));
        }
        if placement == Placement::PushConstant
            && let Some(earlier) = self.out.interface.resources.iter().find(|it| it.placement == placement)
        {
            let error = Diagnostic::error(
                Code::InvalidVulkanResource,
                span,
                "a shader can have only one block of push constants",
            );
            self.diagnostics.report(error.related(earlier.span, "the first one is here"));
        }
        buffer.placement = placement;
        true
    }

    /// Applies the attributes of the declaration `name` to its resources, which are those from `first` on.
    pub(crate) fn apply_vulkan_attributes(&mut self, first: usize, attributes: &Attributes, name: &str) {
        let decorations = self.decorations(attributes);
        let resources = &mut self.out.interface.resources[first..];
        for (attribute, span) in &attributes.list {
            if let Some(fault) = apply(attribute, resources).err().filter(|_| placing(attributes).is_none()) {
                self.diagnostics.error(Code::InvalidVulkanResource, *span, format!("`{name}` {fault}"));
            }
        }
        for resource in resources {
            resource.vulkan.combined = attributes.has(Modifiers::VK_COMBINED_IMAGE_SAMPLER);
            resource.vulkan.decorations.clone_from(&decorations);
        }
    }

    pub(crate) fn apply_image_format(&mut self, resource: &mut Resource, attributes: &Attributes) {
        let Some((name, span)) = attributes!(attributes, Attribute::VkImageFormat(it) => it).last() else { return };
        let Some(format) = ImageFormat::from_name(name) else {
            self.diagnostics.error(Code::InvalidVulkanResource, span, format!("unknown image format `{name}`"));
            return;
        };
        let declared = resource.texel().map(|texel| texel.scalar.full_precision());
        if let Some(needed) = format.component().filter(|&needed| declared.is_some_and(|it| it != needed)) {
            let needed = match needed {
                Scalar::F32 => "float",
                Scalar::I32 => "int",
                Scalar::U32 => "uint",
                Scalar::I64 => "int64_t",
                _ => "uint64_t",
            };
            self.diagnostics.error(
                Code::InvalidVulkanResource,
                resource.span,
                format!("the image format `{name}` needs `{needed}` components"),
            );
        }
        resource.vulkan.format = Some(format);
    }

    /// The decorations that `vk::ext_decorate` and its kin spell out.
    pub(crate) fn decorations(&mut self, attributes: &Attributes) -> Vec<Decoration> {
        let written =
            attributes!(attributes, Attribute::VkExtDecorate { decoration, operands } => (*decoration, operands));
        let convert =
            |((enumerant, operands), span)| Some(Decoration { enumerant, operands: self.operands(operands, span)? });
        written.filter_map(convert).collect()
    }

    fn operands(&mut self, operands: &DecorationOperands, span: Span) -> Option<InlineOperands> {
        Some(match operands {
            DecorationOperands::Literals(numbers) => {
                InlineOperands::Literals(numbers.iter().map(|it| it.bits() as u32).collect())
            }
            DecorationOperands::Strings(strings) => InlineOperands::Strings(strings.clone()),
            DecorationOperands::Ids(ids) => {
                let constant = |&id| match self.program.exprs[id].kind {
                    ExprKind::Constant(number) => Some(number),
                    _ => None,
                };
                let numbers = ids.iter().map(constant).collect::<Option<_>>();
                if numbers.is_none() {
                    self.diagnostics.error(
                        Code::InvalidAttribute,
                        span,
                        "the operands of `vk::ext_decorate_id` must be constant scalars",
                    );
                }
                InlineOperands::Constants(numbers?)
            }
        })
    }
}
