//! The members whose offset the source gives, with `packoffset` or `register(c#)`, and what can go wrong with them.

use hilsa_core::{Code, Diagnostic, ResourceId, Span, Warning};
use hilsa_interface::{LayoutId, LayoutRule, ROW_BYTES, Shape};
use hilsa_sema::{Attribute, GlobalId, attributes};

use crate::{Describer, warnings};

const COMPONENT_BYTES: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub global: GlobalId,
    pub layout: LayoutId,
    pub offset: u32,
    span: Span,
}

impl Describer<'_> {
    pub(crate) fn lay_out_block(&mut self, buffer: ResourceId, members: &[GlobalId]) {
        let rule = self.rule_of(buffer);
        let mut placed: Vec<_> = members.iter().filter_map(|&global| self.packoffset(global, rule)).collect();
        let is_mixed = !placed.is_empty() && placed.len() < members.len();
        if is_mixed {
            let resource = &self.out.interface[buffer];
            let message = format!("only some members of `{}` have a `packoffset`", resource.name);
            let warning = Diagnostic::warning(warnings::MIXED_PACKOFFSET, resource.span, message);
            self.diagnostics.report(warning.help("the others are placed after all of those"));
        }
        placed.retain(|&member| self.check_component(member));
        for (lower, higher) in self.overlaps(&placed) {
            let distance = higher.offset - lower.offset;
            let is_in_values = distance > 0 && self.out.interface.layouts.holds_value(lower.layout, distance);
            let diagnostic = if is_in_values && !is_mixed {
                Diagnostic::error(Code::InvalidPackoffset, higher.span, self.overlap_message(higher, lower))
            } else {
                self.overlap_warning(warnings::DUBIOUS_PACKOFFSET, lower, higher)
            };
            self.diagnostics.report(diagnostic);
        }
        self.fill_buffer(buffer, members, &placed);
    }

    /// Each member of `$Globals` comes with the row that its `register` asks for.
    pub(crate) fn lay_out_globals(&mut self, buffer: ResourceId, members: &[(GlobalId, Option<u32>)]) {
        let rule = self.rule_of(buffer);
        let place = |&(global, row): &(GlobalId, Option<u32>)| {
            let (offset, declared) = (row?.saturating_mul(ROW_BYTES), &self.program[global]);
            Some(Placed { global, layout: self.layout(declared.ty, rule)?, offset, span: declared.span })
        };
        let placed: Vec<_> = members.iter().filter_map(place).collect();
        for (lower, higher) in self.overlaps(&placed) {
            self.diagnostics.report(self.overlap_warning(warnings::OVERLAPPING_REGISTER, lower, higher));
        }
        let members: Vec<_> = members.iter().map(|&(global, _)| global).collect();
        self.fill_buffer(buffer, &members, &placed);
    }

    fn packoffset(&mut self, global: GlobalId, rule: LayoutRule) -> Option<Placed> {
        let declared = &self.program[global];
        let ((row, component), span) =
            attributes!(declared.attributes, &Attribute::PackOffset { row, component } => (row, component)).last()?;
        let offset = row.saturating_mul(ROW_BYTES).saturating_add(u32::from(component) * COMPONENT_BYTES);
        Some(Placed { global, layout: self.layout(declared.ty, rule)?, offset, span })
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
                    self.diagnostics.warn(warnings::DUBIOUS_PACKOFFSET, span, message);
                }
                return true;
            }
            Shape::Scalar(_) | Shape::Vector(..) => format!("`{name}` would cross the end of its row"),
            _ => format!("`{name}` must start at component `x`, as arrays, structs and matrices do"),
        };
        self.diagnostics.error(Code::InvalidPackoffset, span, fault);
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

    fn overlap_warning(&self, warning: &'static Warning, a: Placed, b: Placed) -> Diagnostic {
        let (earlier, later) = if a.global < b.global { (a, b) } else { (b, a) };
        Diagnostic::warning(warning, later.span, self.overlap_message(later, earlier))
            .related(earlier.span, "the other one is placed here")
    }
}
