//! Registers for DXIL, counted for each class and space. Unused resources get none.

use std::collections::BTreeMap;
use std::ops::Range;

use hilsa_core::{Code, Diagnostic, Diagnostics, ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

use super::GLOBALS_NAME;
use super::occupancy::{Occupancy, SLOT_LIMIT};
use crate::{Binding, Interface, Placement, Resource};

const MAX_CONSTANT_BUFFER_BYTES: u32 = 65536;
const MAX_STRUCTURE_BYTES: u32 = 2048;

type Spaces = FxHashMap<(ResourceClass, u32), Occupancy>;

/// Disjoint runs of slots by their start, each with its end and the last resource that asked for it.
type Claims<'r> = BTreeMap<u64, (u64, &'r Resource)>;

/// Without a `default_space`, implicit registers are left to the linker.
pub(super) fn assign(
    resources: &mut [Resource],
    default_space: Option<u32>,
    reserve_unused: bool,
    diagnostics: &mut Diagnostics,
) {
    let mut spaces = Spaces::default();
    for resource in resources.iter_mut().filter(|resource| resource.used || reserve_unused) {
        let Some(slot) = resource.request.slot else { continue };
        let binding = Binding { space: resource.request.space.unwrap_or(0), slot };
        spaces.entry((resource.class(), binding.space)).or_default().take(range(resource, slot));
        resource.binding = resource.used.then_some(binding);
    }
    report_overlaps(resources, diagnostics);
    if let Some(default_space) = default_space {
        assign_implicit(resources, &mut spaces, default_space, diagnostics);
    }
}

/// Reports the used buffers that are larger than Direct3D allows.
pub(super) fn check_sizes(interface: &Interface, diagnostics: &mut Diagnostics) {
    for resource in interface.resources.iter().filter(|resource| resource.used) {
        let (what, limit) = match resource.kind {
            ResourceKind::ConstantBuffer => ("the constant buffer", MAX_CONSTANT_BUFFER_BYTES),
            kind if kind.is_structured() => ("an element of", MAX_STRUCTURE_BYTES),
            _ => continue,
        };
        let size = resource.layout().map_or(0, |layout| interface.layouts.footprint(layout));
        if size > limit {
            diagnostics.error(
                Code::ResourceLimit,
                resource.span,
                format!("{what} `{}` takes {size} bytes; the limit is {limit}", resource.name),
            );
        }
    }
}

fn range(resource: &Resource, slot: u32) -> Range<u64> {
    let start = u64::from(slot);
    start..resource.count().map_or(SLOT_LIMIT, |count| start + u64::from(count))
}

fn report_overlaps(resources: &[Resource], diagnostics: &mut Diagnostics) {
    let mut spaces: FxHashMap<_, Claims> = FxHashMap::default();
    for resource in resources {
        let Some(Binding { space, slot }) = resource.binding else { continue };
        let claims = spaces.entry((resource.class(), space)).or_default();
        if let Some((slot, other)) = claim(claims, range(resource, slot), resource) {
            let register = format!("{}{slot}, space{space}", resource.class().letter());
            let message = format!("`{}` overlaps `{}` at register {register}", resource.name, other.name);
            let declared = format!("`{}` is declared here", other.name);
            diagnostics
                .report(Diagnostic::error(Code::BindingOverlap, resource.span, message).related(other.span, declared));
        }
    }
}

/// Gives the slots to `resource`. Returns the first of them that another had, and that other.
fn claim<'r>(
    claims: &mut Claims<'r>,
    Range { start, end }: Range<u64>,
    resource: &'r Resource,
) -> Option<(u64, &'r Resource)> {
    let mut first = None;
    while let Some((&other_start, &(other_end, other))) = claims.range(..end).next_back()
        && other_end > start
    {
        first = Some((start.max(other_start), other));
        claims.remove(&other_start);
        if other_start < start {
            claims.insert(other_start, (start, other));
        }
        if other_end > end {
            claims.insert(end, (other_end, other));
        }
    }
    claims.insert(start, (end, resource));
    first
}

fn assign_implicit(resources: &mut [Resource], spaces: &mut Spaces, default_space: u32, diagnostics: &mut Diagnostics) {
    let is_waiting = |resource: &&mut Resource| {
        resource.used && resource.binding.is_none() && resource.placement == Placement::Descriptor
    };
    let mut waiting: Vec<_> = resources.iter_mut().filter(is_waiting).collect();
    waiting.sort_by_key(|resource| (&*resource.name != GLOBALS_NAME, resource.kind == ResourceKind::TextureBuffer));
    for resource in waiting {
        let (class, space) = (resource.class(), resource.request.space.unwrap_or(default_space));
        let slot = spaces.entry((class, space)).or_default().take_lowest(0, resource.count());
        resource.binding = slot.map(|slot| Binding { space, slot });
        if slot.is_none() {
            let message = format!("no `{}` register is left for `{}` in space{space}", class.letter(), resource.name);
            let help = "an unbounded array takes all registers from its first on; give it a space of its own";
            diagnostics.report(Diagnostic::error(Code::OutOfBindings, resource.span, message).help(help));
        }
    }
}
