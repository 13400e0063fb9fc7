//! Lays out buffer blocks and `$Globals`, whose members are globals of their own.

use hilsa_core::{Code, LanguageVersion, ResourceId, ResourceKind};
use hilsa_interface::{Content, Cursor, LayoutId, LayoutRule, Member, MemberKind, Placement};
use hilsa_sema::{Block, GlobalId, Storage, TypeId};

use crate::packoffset::Placed;
use crate::quirk::Quirk;
use crate::{Constants, Describer, GlobalStorage, warnings};

impl Describer<'_> {
    pub(crate) fn takes_room(&mut self, ty: TypeId) -> bool {
        self.layout(ty, self.out.layouter.rules.constant).is_some()
    }

    pub(crate) fn layout(&mut self, ty: TypeId, rule: LayoutRule) -> Option<LayoutId> {
        self.out.layouter.layout(&self.program.types, &mut self.out.interface.layouts, ty, rule)
    }

    /// The variables of a block that take room in its buffer.
    pub(crate) fn block_constants(&mut self, block: &Block) -> Vec<GlobalId> {
        let is_constant = |&id: &GlobalId| {
            let global = &self.program[id];
            let is_legacy = global.storage == Storage::GroupShared && self.dialect.version < LanguageVersion::V202x;
            (is_legacy || global.storage == Storage::Uniform) && self.takes_room(global.ty)
        };
        let constants: Vec<_> = block.members.iter().copied().filter(is_constant).collect();
        let last_uniform = constants.iter().rposition(|&id| self.program[id].storage == Storage::Uniform);
        for global in constants[..last_uniform.unwrap_or(0)].iter().map(|&id| &self.program[id]) {
            if global.storage == Storage::GroupShared {
                let message =
                    format!("`{}` is group-shared but takes room here; in HLSL 202x it does not", global.name);
                self.diagnostics.warn(warnings::LEGACY_LAYOUT, global.span, message);
            }
        }
        if last_uniform.is_some() { constants } else { Vec::new() }
    }

    pub(crate) fn rule_of(&self, buffer: ResourceId) -> LayoutRule {
        let (resource, rules) = (&self.out.interface[buffer], self.out.layouter.rules);
        match (resource.placement, resource.kind) {
            (Placement::Descriptor, ResourceKind::ConstantBuffer) => rules.constant,
            (Placement::Descriptor, _) => rules.texture,
            _ => rules.storage,
        }
    }

    /// Gives the buffer its struct, and each member its place there.
    pub(crate) fn fill_buffer(&mut self, buffer: ResourceId, members: &[GlobalId], placed: &[Placed]) {
        let (rule, is_direct3d) = (self.rule_of(buffer), self.out.layouter.uses_direct3d_layouts());
        let slots = self.place_members(rule, members, placed);
        let interface = &mut self.out.interface;
        let name = interface[buffer].name.clone();
        let layout = interface.layouts.structure(rule, name, slots, 0);
        if !is_direct3d && !placed.is_empty() && !interface.layouts.is_regular(rule, layout) {
            interface[buffer].vulkan.rows = Some(interface.layouts.rows(layout));
        }
        interface[buffer].content = Content::Data(layout);
        interface[buffer].is_block = true;

        for (slot, &id) in (0..).zip(members) {
            if let GlobalStorage::Uniform { constants, .. } = &mut self.out.storage[id] {
                *constants = Some(Constants::Member { buffer, slot });
            }
        }
        self.out.block_members.insert(buffer, members.to_vec());
        if let Some(&last) = members.last().filter(|_| is_direct3d) {
            self.note_structured_buffers(last);
        }
    }

    /// Members that are not `placed` follow the highest one that is.
    fn place_members(&mut self, rule: LayoutRule, members: &[GlobalId], placed: &[Placed]) -> Vec<Option<Member>> {
        let mut cursor = Cursor::new(rule);
        if self.out.layouter.uses_direct3d_layouts() && !self.dialect.native_16bit {
            cursor = cursor.separating_precisions();
        }
        let end = |member: &Placed| member.offset.saturating_add(self.out.interface.layouts[member.layout].size);
        cursor.move_to(placed.iter().map(end).max().unwrap_or(0));
        let mut placed = placed.iter().peekable();
        let place = |&id: &GlobalId| {
            let global = &self.program[id];
            let layout = self.layout(global.ty, rule)?;
            let offset = match placed.next_if(|member| member.global == id) {
                Some(member) => member.offset,
                None => self.out.layouter.place(&self.out.interface.layouts, &mut cursor, layout, &global.attributes),
            };
            let name = global.name.to_string().into();
            Some(Member { name, layout, offset, kind: MemberKind::Field, span: global.span })
        };
        members.iter().map(place).collect()
    }

    /// Notes the structured buffers that DXC would give room in the buffer whose last constant is `last`.
    fn note_structured_buffers(&mut self, last: GlobalId) {
        let (program, block) = (self.program, self.program[last].block);
        let within = self.holders_of_structured_buffers.iter().filter(|&&id| id <= last && program[id].block == block);
        self.out.layouter.quirks.extend(within.map(|&id| (Quirk::StructuredBufferTakesNoRoom, program[id].span)));
    }

    /// Reports what was noticed while the buffers' types were laid out.
    pub(crate) fn check_layouts(&mut self) {
        self.out.layouter.report_quirks(self.diagnostics);
        let interface = &self.out.interface;
        for resource in &interface.resources {
            if resource.layout().is_some_and(|layout| interface.layouts.footprint(layout) == u32::MAX) {
                self.diagnostics.error(
                    Code::TypeTooLarge,
                    resource.span,
                    format!("the contents of `{}` exceed 4 GiB", resource.name),
                );
            }
        }
    }
}
