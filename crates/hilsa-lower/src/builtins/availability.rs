//! Settles how severe the calls of unavailable intrinsics are, by whether they survive optimisation.

use hilsa_core::{Diagnostic, Diagnostics, Dialect, Reported, Severity, Span, Stage, Target};
use hilsa_ir::{FunctionId, Module};
use hilsa_sema::Program;
use hilsa_sema::builtins::{UnavailableCall, unavailable_calls};
use rustc_hash::FxHashSet;

/// What must be remembered of a program until its module is optimised.
pub struct AvailabilityCheck {
    calls: Vec<UnavailableCall>,
    /// That of each entry point.
    stages: Vec<Stage>,
    target: Target,
}

impl AvailabilityCheck {
    pub fn new(program: &Program, dialect: Dialect) -> Self {
        let stages = program.entries.iter().map(|entry| entry.stage).collect();
        Self { calls: unavailable_calls(program, &dialect), stages, target: dialect.target }
    }

    /// A call is an error if an instruction that it made is left. SPIR-V has capabilities instead of shader models,
    /// so there only the wrong stage counts.
    pub fn finish(self, optimized: &Module, diagnostics: &mut Diagnostics) -> Result<(), Reported> {
        if self.calls.is_empty() {
            return Ok(());
        }
        let survivors = self.survivors(optimized);
        for UnavailableCall { stage, diagnostic } in self.calls {
            let matters = stage.is_some() || self.target == Target::Dxil;
            diagnostics.report(if matters && survivors.contains(&(diagnostic.span, stage)) {
                Diagnostic { severity: Severity::Error, warning: None, ..diagnostic }
            } else {
                diagnostic
            });
        }
        diagnostics.check()
    }

    /// The places of the calls that are left: for each stage that has them, and without a stage.
    fn survivors(&self, module: &Module) -> FxHashSet<(Span, Option<Stage>)> {
        let suspects: FxHashSet<Span> = self.calls.iter().map(|call| call.diagnostic.span).collect();
        let mut survivors = FxHashSet::default();
        let mut search = |root: FunctionId, stage: Option<Stage>| {
            let function = &module.functions[root];
            function.visit_insts(function.body, &mut |value| {
                let span = function[value].span;
                if suspects.contains(&span) {
                    survivors.extend([(span, None), (span, stage)]);
                }
            });
        };
        for entry in &module.entries {
            let phases = [Some(entry.function), entry.patch_constants].into_iter().flatten();
            phases.for_each(|root| search(root, Some(self.stages[entry.id.0 as usize])));
        }
        module.exports.iter().for_each(|export| search(export.function, None));
        survivors
    }
}
