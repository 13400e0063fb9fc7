//! Bindings for SPIR-V, counted for each set over all classes. Unused resources keep theirs.

use std::collections::BTreeSet;

use hilsa_core::{Code, Diagnostic, Diagnostics, ResourceClass, ResourceId, ResourceKind};
use rustc_hash::FxHashMap;

use super::occupancy::Occupancy;
use super::{BindingOptions, GLOBALS_NAME};
use crate::{Binding, Placement, Resource};

pub(super) fn assign(
    resources: &mut [Resource],
    counters: &BTreeSet<ResourceId>,
    options: &BindingOptions,
    diagnostics: &mut Diagnostics,
) {
    let mut sets = Sets { options, taken: FxHashMap::default(), diagnostics };
    for binding in [options.resource_heap, options.sampler_heap, options.counter_heap].into_iter().flatten() {
        sets.take(binding, 1);
    }
    let is_stepped = |index: usize| counters.contains(&ResourceId(index as u32));
    let mut declared: Vec<_> = (resources.iter_mut().enumerate())
        .filter(|(_, resource)| resource.placement == Placement::Descriptor)
        .map(|(index, resource)| (always_counts(resource) || is_stepped(index), resource))
        .collect();

    for (has_counter, resource) in &mut declared {
        sets.bind_explicit(resource, *has_counter);
    }
    for (_, resource) in &mut declared {
        let floor = sets.implicit_shift(resource, sets.set_of(resource));
        resource.binding = resource.binding.or_else(|| sets.next_for(resource, floor));
        if always_counts(resource) {
            resource.counter = resource.counter.or_else(|| sets.next_for(resource, 0));
        }
    }
    for (_, resource) in declared.iter_mut().filter(|(has_counter, _)| *has_counter) {
        resource.counter = resource.counter.or_else(|| sets.next_for(resource, 0));
    }
    sets.bind_heaps(resources, is_stepped);
}

fn written_class(resource: &Resource) -> ResourceClass {
    resource.request.class.unwrap_or(resource.class())
}

fn always_counts(resource: &Resource) -> bool {
    matches!(resource.kind, ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer)
}

struct Sets<'a> {
    options: &'a BindingOptions,
    taken: FxHashMap<u32, Occupancy>,
    diagnostics: &'a mut Diagnostics,
}

impl Sets<'_> {
    fn take(&mut self, Binding { space, slot }: Binding, count: u32) {
        self.taken.entry(space).or_default().take(slot.into()..u64::from(slot) + u64::from(count));
    }

    fn next(&mut self, space: u32, floor: u32, count: u32) -> Option<Binding> {
        let slot = self.taken.entry(space).or_default().take_lowest(floor, Some(count))?;
        Some(Binding { space, slot })
    }

    /// How many bindings a resource takes.
    fn width(&self, resource: &Resource) -> u32 {
        resource.count().filter(|_| self.options.flatten_arrays).unwrap_or(1)
    }

    fn set_of(&self, resource: &Resource) -> u32 {
        let request = resource.request;
        let written = if request.vulkan_binding.is_some() { request.vulkan_set } else { request.space };
        written.or(self.options.default_space).unwrap_or(0)
    }

    fn shift(&self, resource: &Resource, set: u32) -> u32 {
        // The sampler of a combined pair must land on its texture's binding.
        let class = if resource.vulkan.combined { ResourceClass::Srv } else { written_class(resource) };
        let find = |space| self.options.shifts.iter().rfind(|shift| shift.class == class && shift.space == space);
        find(Some(set)).or_else(|| find(None)).map_or(0, |shift| shift.amount)
    }

    fn implicit_shift(&self, resource: &Resource, set: u32) -> u32 {
        // DXC does not know which register these would have had.
        let is_exempt =
            matches!(resource.kind, ResourceKind::AccelerationStructure | ResourceKind::SubpassInput { .. })
                || resource.kind == ResourceKind::TextureBuffer && !resource.is_block;
        if self.options.shift_implicit && !is_exempt { self.shift(resource, set) } else { 0 }
    }

    fn bind_explicit(&mut self, resource: &mut Resource, has_counter: bool) {
        let space = self.set_of(resource);
        resource.counter = resource.request.counter_binding.filter(|_| has_counter).map(|slot| Binding { space, slot });
        if &*resource.name == GLOBALS_NAME
            && let Some(Binding { space, slot }) = self.options.globals
        {
            // DXC does not reserve this binding, so an implicit resource may get it too.
            resource.binding = Some(Binding { space, slot: slot.wrapping_add(self.implicit_shift(resource, space)) });
            return;
        }
        resource.binding = if self.options.registers.is_empty() {
            let shifted = resource.request.slot.map(|slot| slot.wrapping_add(self.shift(resource, space)));
            resource.request.vulkan_binding.or(shifted).map(|slot| Binding { space, slot })
        } else {
            self.mapped(resource)
        };
        for binding in [resource.binding, resource.counter].into_iter().flatten() {
            self.take(binding, self.width(resource));
        }
    }

    /// The binding that `-fvk-bind-register` gives a resource.
    fn mapped(&mut self, resource: &Resource) -> Option<Binding> {
        let (name, class) = (&resource.name, written_class(resource));
        let space = resource.request.space.or(self.options.default_space).unwrap_or(0);
        let register = resource.request.slot.map(|slot| Binding { space, slot });
        let mapping = self.options.registers.iter().rfind(|it| it.class == class && Some(it.register) == register);
        if mapping.is_none() {
            let help = match register {
                Some(at) => format!("pass `-fvk-bind-register {}{} {space} BINDING SET`", class.letter(), at.slot),
                None if &**name == GLOBALS_NAME => "pass `-fvk-bind-globals BINDING SET`".to_owned(),
                None => "give it a `register`".to_owned(),
            };
            let message = format!("`-fvk-bind-register` is in use, but gives `{name}` no binding");
            self.diagnostics.report(Diagnostic::error(Code::OutOfBindings, resource.span, message).help(help));
        }
        mapping.map(|mapping| mapping.binding)
    }

    /// The lowest free binding from `floor` on in a resource's set.
    fn next_for(&mut self, resource: &Resource, floor: u32) -> Option<Binding> {
        let set = self.set_of(resource);
        let binding = self.next(set, floor, self.width(resource));
        if binding.is_none() {
            self.diagnostics.error(
                Code::OutOfBindings,
                resource.span,
                format!("no binding is left for `{}` in set {set}", resource.name),
            );
        }
        binding
    }

    /// All views of one heap share a binding. Those that are needed come last in set 0, in DXC's order.
    fn bind_heaps(&mut self, resources: &mut [Resource], is_stepped: impl Fn(usize) -> bool) {
        let mut views: Vec<_> =
            resources.iter_mut().enumerate().filter(|it| it.1.placement == Placement::Heap).collect();
        for (of_samplers, mut shared) in [(false, self.options.resource_heap), (true, self.options.sampler_heap)] {
            for (_, view) in views.iter_mut().filter(|it| (it.1.class() == ResourceClass::Sampler) == of_samplers) {
                shared = shared.or_else(|| self.next(0, 0, 1));
                view.binding = shared;
            }
        }
        let mut shared = self.options.counter_heap;
        for (_, view) in views.iter_mut().filter(|(index, view)| always_counts(view) || is_stepped(*index)) {
            shared = shared.or_else(|| self.next(0, 0, 1));
            view.counter = shared;
        }
    }
}
