//! Settles how severe the calls of unavailable functions are, by how long their instructions last.

use hilsa_core::{Code, Diagnostic, Diagnostics, Dialect, Reported, Span, Stage};
use hilsa_ir::{Function, Module, Op};
use hilsa_sema::Program;
use hilsa_sema::builtins::{ErrorIf, UnavailableCall, can_import, unavailable_calls};
use rustc_hash::FxHashSet;

/// What must be remembered of a program until its module is optimised.
pub struct AvailabilityCheck {
    calls: Vec<UnavailableCall>,
    /// That of each entry point.
    stages: Vec<Stage>,
    /// The conditions that have been found to hold, each for the call at a place.
    proven: FxHashSet<(Span, ErrorIf)>,
    can_import: bool,
}

impl AvailabilityCheck {
    pub(crate) fn new(program: &Program, lowered: &Module, dialect: Dialect) -> Self {
        let stages = program.entries.iter().map(|entry| entry.stage).collect();
        let (calls, can_import) = (unavailable_calls(program, &dialect), can_import(&dialect));
        let mut check = Self { calls, stages, proven: FxHashSet::default(), can_import };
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
        let is_proven = |call: &UnavailableCall| self.proven.contains(&(call.diagnostic.span, call.error_if));
        // Equal calls of an intrinsic merge into one instruction with one place, so that one speaks for all.
        let survivors = self.calls.iter().filter(|call| call.is_intrinsic && is_proven(call));
        let faults: FxHashSet<_> = survivors.map(|call| call.diagnostic.message.clone()).collect();
        for call in self.calls {
            let holds = is_proven(&call) || faults.contains(&call.diagnostic.message);
            diagnostics.report(call.into_diagnostic(holds));
        }
        diagnostics.check()?;
        if !self.can_import && optimized.functions.values().iter().any(|function| function.is_import) {
            refuse_imports(optimized, diagnostics);
        }
        diagnostics.check()
    }

    /// Notes that `condition` holds for each call that has an instruction in one of these functions.
    fn prove<'f>(&mut self, condition: ErrorIf, functions: impl IntoIterator<Item = &'f Function>) {
        let waiting = self.calls.iter().filter(|call| call.error_if == condition);
        let suspects: FxHashSet<Span> = waiting.map(|call| call.diagnostic.span).collect();
        for function in functions.into_iter().take_while(|_| !suspects.is_empty()) {
            function.visit_insts(function.body, &mut |value| {
                self.proven.extend(suspects.get(&function[value].location.span).map(|&span| (span, condition)));
            });
        }
    }
}

/// The checker lets a function that states its availability go without a body, in case its calls are dead.
fn refuse_imports(optimized: &Module, diagnostics: &mut Diagnostics) {
    for function in optimized.roots().into_iter().map(|root| &optimized.functions[root]) {
        function.visit_insts(function.body, &mut |value| {
            if let Op::Call(callee) = function[value].op
                && optimized.functions[callee].is_import
            {
                let error = Diagnostic::error(
                    Code::UndefinedFunction,
                    function[value].location.span,
                    "this function is called but never defined",
                );
                diagnostics.report(error.related(optimized.functions[callee].span, "declared here"));
            }
        });
    }
}
