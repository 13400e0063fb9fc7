//! The validator's rules that a well-typed shader can still break, as errors at their place in the source.
//!
//! They are checked on the final code, since a rule does not apply to what optimisation has removed.

mod code;
mod entry;

use std::collections::BTreeSet;

use hilsa_core::{Access, Code, Diagnostic, ResourceClass, ResourceId, Span, Stage, feature};
use hilsa_ir::{Function, GlobalId, Value};
use rustc_hash::FxHashMap;

use super::record_size;
use crate::program::{Entry, Program, Unit};

const MAX_SHARED_BYTES: u32 = 32 << 10;

pub(crate) fn check(program: &Program, errors: &mut Vec<Diagnostic>) {
    errors.extend(program.validator_fault());
    let mut counter_steps = FxHashMap::default();
    for unit in &program.units {
        let entry = unit.kind.entry().map(|entry| &program.entries[entry]);
        let function = &unit.function;
        let mut checker = Checker { program, unit, function, entry, errors, counter_steps: &mut counter_steps };
        function.visit_insts(function.body, &mut |value| checker.instruction(value));
        if let Some(entry) = program.entry_of(unit) {
            checker.entry(entry);
        }
    }
    for (_, id) in program.resources.all() {
        if let Some(fault) = resource_fault(program, id) {
            let resource = &program.interface[id];
            errors.push(Diagnostic::error(Code::NotInDxil, resource.span, format!("`{}` {fault}", resource.name)));
        }
    }
    if program.is_library() {
        errors.extend(shared_memory_fault(program));
    }
}

/// The validator holds all functions of a library to one limit together.
fn shared_memory_fault(program: &Program) -> Option<Diagnostic> {
    let all: BTreeSet<GlobalId> = program.units.iter().flat_map(|unit| &unit.facts.shared).copied().collect();
    let mut bytes = 0_u32;
    let last = all.into_iter().map(|id| &program.pool.globals[id]).find(|global| {
        bytes = bytes.saturating_add(record_size(&program.pool, global.ty));
        bytes > MAX_SHARED_BYTES
    })?;
    let message = format!(
        "with this, the library's `groupshared` memory takes {bytes} bytes, but the limit is {MAX_SHARED_BYTES}"
    );
    Some(Diagnostic::error(Code::ResourceLimit, last.span, message))
}

fn resource_fault(program: &Program, id: ResourceId) -> Option<&'static str> {
    let resource = &program.interface[id];
    if resource.access == Access::Ordered && program.dialect.stage.is_some_and(|stage| stage != Stage::Pixel) {
        Some("is rasteriser-ordered, which only a pixel shader allows")
    } else if resource.globally_coherent && program.resources.has_counter(id) {
        Some("cannot both have a counter and be `globallycoherent`")
    } else if resource.class() == ResourceClass::Uav
        && resource.kind.shape().is_some_and(|shape| shape.is_multisampled())
        && program.dialect.model < feature::ADVANCED_TEXTURE_OPS.model
    {
        Some("is multisampled and writable, which needs shader model 6.7 or later")
    } else {
        None
    }
}

struct Checker<'c> {
    program: &'c Program<'c>,
    unit: &'c Unit,
    function: &'c Function,
    entry: Option<&'c Entry<'c>>,
    errors: &'c mut Vec<Diagnostic>,
    /// The first step of each counter, and where it is taken.
    counter_steps: &'c mut FxHashMap<ResourceId, (u32, Span)>,
}

impl Checker<'_> {
    fn error(&mut self, code: Code, value: Value, message: impl Into<String>) {
        let own = Some(self.function[value].location).filter(|location| location.span != Span::NONE);
        self.errors.push(self.program.pool.error_at(code, own.unwrap_or(self.function.span.into()), message));
    }
}
