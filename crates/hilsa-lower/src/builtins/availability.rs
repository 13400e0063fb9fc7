//! Settles how severe the calls of unavailable intrinsics are, by how long their instructions last.

use hilsa_core::{Diagnostic, Diagnostics, Dialect, Reported, Severity, Span, Stage};
use hilsa_ir::{Function, Module};
use hilsa_sema::Program;
use hilsa_sema::builtins::{ErrorIf, UnavailableCall, unavailable_calls};
use rustc_hash::FxHashSet;

/// What must be remembered of a program until its module is optimised.
pub struct AvailabilityCheck {
    calls: Vec<UnavailableCall>,
    /// That of each entry point.
    stages: Vec<Stage>,
    /// The conditions that have been found to hold, each for the call at a place.
    proven: FxHashSet<(Span, ErrorIf)>,
}

impl AvailabilityCheck {
    pub fn new(program: &Program, lowered: &Module, dialect: Dialect) -> Self {
        let stages = program.entries.iter().map(|entry| entry.stage).collect();
        let mut check = Self { calls: unavailable_calls(program, &dialect), stages, proven: FxHashSet::default() };
        check.prove(ErrorIf::Lowered, lowered.functions.values());
        check
    }

    pub fn finish(mut self, optimized: &Module, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
        self.prove(ErrorIf::Survives(None), optimized.roots().into_iter().map(|root| &optimized.functions[root]));
        for entry in &optimized.entries {
            let phases = [Some(entry.function), entry.patch_constants].into_iter().flatten();
            let stage = self.stages[entry.id.0 as usize];
            self.prove(ErrorIf::Survives(Some(stage)), phases.map(|root| &optimized.functions[root]));
        }
        for UnavailableCall { error_if, diagnostic } in self.calls {
            diagnostics.report(if self.proven.contains(&(diagnostic.span, error_if)) {
                Diagnostic { severity: Severity::Error, warning: None, ..diagnostic }
            } else {
                diagnostic
            });
        }
        diagnostics.check()
    }

    /// Notes that `condition` holds for each call that has an instruction in one of these functions.
    fn prove<'f>(&mut self, condition: ErrorIf, functions: impl IntoIterator<Item = &'f Function>) {
        let waiting = self.calls.iter().filter(|call| call.error_if == condition);
        let suspects: FxHashSet<Span> = waiting.map(|call| call.diagnostic.span).collect();
        for function in functions.into_iter().take_while(|_| !suspects.is_empty()) {
            function.visit_insts(function.body, &mut |value| {
                self.proven.extend(suspects.get(&function[value].span).map(|&span| (span, condition)));
            });
        }
    }
}
