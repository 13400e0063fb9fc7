//! Places the members of buffer blocks and of `$Globals`, with `packoffset` and `register(c#)`.

use hilsa_core::{Diagnostic, LanguageVersion, ResourceId, ResourceKind, Span, Target};
use hilsa_interface::{Content, Cursor, LayoutId, LayoutRule, Member, MemberKind, Placement, ROW_BYTES, Shape};
use hilsa_sema::{Attribute, Block, GlobalId, Storage, TypeId, attributes};

use crate::layout::Quirk;
use crate::{Constants, Describer, Home, warnings};

const COMPONENT_BYTES: u32 = 4;

/// A member whose offset the source gives.
#[derive(Clone, Copy)]
struct Placed {
    global: GlobalId,
    layout: LayoutId,
    offset: u32,
    span: Span,
}

impl Describer<'_> {
    pub(crate) fn takes_room(&mut self, ty: TypeId) -> bool {
        self.layout(ty, self.out.layouter.rules.constant).is_some()
    }

    fn layout(&mut self, ty: TypeId, rule: LayoutRule) -> Option<LayoutId> {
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
                self.diagnostics.warn(&warnings::LEGACY_LAYOUT, global.span, message);
            }
        }
        if last_uniform.is_some() { constants } else { Vec::new() }
    }

    pub(crate) fn lay_out_block(&mut self, buffer: ResourceId, members: &[GlobalId]) {
        let rule = self.rule_of(buffer);
        let mut placed = Vec::new();
        for &global in members {
            let attributes = &self.program[global].attributes;
            let mut written = attributes!(attributes, Attribute::PackOffset { row, component } => (*row, *component));
            if let Some(((row, component), span)) = written.next_back()
                && let Some(layout) = self.layout(self.program[global].ty, rule)
            {
                let offset = row.saturating_mul(ROW_BYTES).saturating_add(u32::from(component) * COMPONENT_BYTES);
                placed.push(Placed { global, layout, offset, span });
            }
        }
        let is_mixed = !placed.is_empty() && placed.len() < members.len();
        placed.retain(|&member| self.check_component(member));
        if is_mixed {
            let resource = &self.out.interface[buffer];
            let message = format!("only some members of `{}` have a `packoffset`", resource.name);
            let warning = Diagnostic::warning(&warnings::MIXED_PACKOFFSET, resource.span, message);
            self.diagnostics.report(warning.help("the others are placed after all of those"));
        }
        for (lower, higher) in self.overlaps(&placed) {
            let inside = higher.offset - lower.offset;
            let diagnostic = if !is_mixed && inside > 0 && self.out.interface.layouts.holds_value(lower.layout, inside)
            {
                Diagnostic::error(higher.span, self.overlap_message(higher, lower))
            } else {
                self.overlap_warning(&warnings::DUBIOUS_PACKOFFSET, lower, higher)
            };
            self.diagnostics.report(diagnostic);
        }
        self.fill_buffer(buffer, members, &placed);
    }

    pub(crate) fn lay_out_globals(&mut self, buffer: ResourceId, members: &[(GlobalId, Option<u32>)]) {
        let rule = self.rule_of(buffer);
        let place = |&(global, row): &(GlobalId, Option<u32>)| {
            let (offset, declared) = (row?.saturating_mul(ROW_BYTES), &self.program[global]);
            Some(Placed { global, layout: self.layout(declared.ty, rule)?, offset, span: declared.span })
        };
        let placed: Vec<_> = members.iter().filter_map(place).collect();
        for (lower, higher) in self.overlaps(&placed) {
            self.diagnostics.report(self.overlap_warning(&warnings::OVERLAPPING_REGISTER, lower, higher));
        }
        let members: Vec<_> = members.iter().map(|&(global, _)| global).collect();
        self.fill_buffer(buffer, &members, &placed);
    }

    fn rule_of(&self, buffer: ResourceId) -> LayoutRule {
        let (resource, rules) = (&self.out.interface[buffer], self.out.layouter.rules);
        match (resource.placement, resource.kind) {
            (Placement::Descriptor, ResourceKind::ConstantBuffer) => rules.constant,
            (Placement::Descriptor, _) => rules.texture,
            _ => rules.storage,
        }
    }

    /// Whether a member may start at the component that its `packoffset` names.
    fn check_component(&mut self, Placed { global, layout, offset, span }: Placed) -> bool {
        let (name, layout) = (&self.program[global].name, &self.out.interface.layouts[layout]);
        let within_row = offset % ROW_BYTES;
        let fault = match layout.shape {
            _ if within_row == 0 => return true,
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) if within_row + layout.size <= ROW_BYTES => {
                if !within_row.is_multiple_of(scalar.bytes()) {
                    let message = format!("`{name}` is 64 bits wide, and belongs at component `x` or `z`");
                    self.diagnostics.warn(&warnings::DUBIOUS_PACKOFFSET, span, message);
                }
                return true;
            }
            Shape::Scalar(_) | Shape::Vector(..) => format!("`{name}` would cross the end of its row"),
            _ => format!("`{name}` must start at component `x`, as arrays, structs and matrices do"),
        };
        self.diagnostics.error(span, fault);
        false
    }

    /// Each member that starts before another ends, after that other one.
    fn overlaps(&self, placed: &[Placed]) -> Vec<(Placed, Placed)> {
        let layouts = &self.out.interface.layouts;
        let end = |member: Placed| member.offset.saturating_add(layouts[member.layout].size);
        let mut sorted = placed.to_vec();
        sorted.sort_by_key(|member| member.offset);
        let Some(mut furthest) = sorted.first().copied() else { return Vec::new() };
        let overlap = |pair: &[Placed]| {
            let lower = [pair[0], furthest].into_iter().find(|&lower| end(lower) > pair[1].offset);
            furthest = std::cmp::max_by_key(pair[1], furthest, |&member| end(member));
            Some((lower?, pair[1]))
        };
        sorted.windows(2).filter_map(overlap).collect()
    }

    fn overlap_message(&self, member: Placed, other: Placed) -> String {
        format!("`{}` overlaps `{}`", self.program[member.global].name, self.program[other.global].name)
    }

    fn overlap_warning(&self, warning: &'static hilsa_core::Warning, a: Placed, b: Placed) -> Diagnostic {
        let (earlier, later) = if a.global < b.global { (a, b) } else { (b, a) };
        Diagnostic::warning(warning, later.span, self.overlap_message(later, earlier))
            .related(earlier.span, "the other one is placed here")
    }

    /// Gives the buffer its struct. Members that are not `placed` follow the highest one that is.
    fn fill_buffer(&mut self, buffer: ResourceId, members: &[GlobalId], placed: &[Placed]) {
        let rule = self.rule_of(buffer);
        let mut cursor = Cursor::new(rule);
        if self.dialect.target == Target::Dxil && !self.dialect.native_16bit {
            cursor = cursor.separating_precisions();
        }
        let end = |member: &Placed| member.offset.saturating_add(self.out.interface.layouts[member.layout].size);
        cursor.move_to(placed.iter().map(end).max().unwrap_or(0));
        let is_placed_by_hand = !placed.is_empty();
        let mut placed = placed.iter().peekable();
        let mut slots = Vec::with_capacity(members.len());
        for (slot, &id) in (0..).zip(members) {
            let global = &self.program[id];
            let layout = self.out.contents(&self.program.types, global.ty, rule);
            let offset = match placed.next_if(|member| member.global == id) {
                Some(member) => member.offset,
                None => self.out.layouter.place(&self.out.interface.layouts, &mut cursor, layout, &global.attributes),
            };
            let name = global.name.to_string().into();
            slots.push(Some(Member { name, layout, offset, kind: MemberKind::Field, span: global.span }));
            if let Home::Uniform { constants, .. } = &mut self.out.homes[id] {
                *constants = Some(Constants::Member { buffer, slot });
            }
        }
        let name = self.out.interface[buffer].name.clone();
        let layouts = &mut self.out.interface.layouts;
        let layout = layouts.structure(rule, name, slots, 0);
        let needs_rows = is_placed_by_hand && self.dialect.target == Target::Spirv && !layouts.is_regular(rule, layout);
        let rows = needs_rows.then(|| layouts.rows(layout));
        let resource = &mut self.out.interface[buffer];
        resource.vulkan.rows = rows;
        (resource.content, resource.is_block) = (Content::Data(layout), true);
        self.out.block_members.insert(buffer, members.to_vec());
        if let Some(&last) = members.last().filter(|_| self.dialect.target == Target::Dxil) {
            self.note_structured_buffers(last);
        }
    }

    /// Notes the structured buffers that DXC would give room in the buffer whose last constant is `last`.
    fn note_structured_buffers(&mut self, last: GlobalId) {
        let (program, block) = (self.program, self.program[last].block);
        let within = self.holders_of_structured_buffers.iter().filter(|&&id| id <= last && program[id].block == block);
        self.out.layouter.quirks.extend(within.map(|&id| (Quirk::StructuredBufferTakesNoRoom, program[id].span)));
    }

    /// Reports what was noticed while the buffers' types were laid out.
    pub(crate) fn check_layouts(&mut self) {
        let mut quirks = std::mem::take(&mut self.out.layouter.quirks);
        quirks.sort_by_key(|&(_, span)| span);
        quirks.dedup();
        for (quirk, span) in quirks {
            let (warning, message) = quirk.explanation();
            self.diagnostics.warn(warning, span, message);
        }
        let interface = &self.out.interface;
        for resource in &interface.resources {
            if resource.layout().is_some_and(|layout| interface.layouts.footprint(layout) == u32::MAX) {
                self.diagnostics.error(resource.span, format!("the contents of `{}` exceed 4 GiB", resource.name));
            }
        }
    }
}
