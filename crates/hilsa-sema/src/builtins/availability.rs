//! Checks that the shader model and the stage have each intrinsic that a shader calls.
//!
//! DXC finds most such faults only in what is left after optimisation, so a call in dead code compiles. Hence
//! [`unavailable_calls`] only lists them, and their severity is settled once it is known which ones survive.

use std::collections::VecDeque;

use hilsa_core::{Diagnostic, Diagnostics, Dialect, ShaderModel, Span, Stage, Stages, Warning, WarningClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::Availability;
use super::{BarrierFlags, BuiltinCall, Lowering};
use crate::{Attribute, ExprId, ExprKind, Function, FunctionId, Options, Program, attributes};

const UNAVAILABLE: Warning = Warning {
    name: "hlsl-availability",
    class: WarningClass::ErrorByDefault,
    doc: "A function is called that the shader model or the stage does not have.",
};

const UNAVAILABLE_BUT_HARMLESS: Warning = Warning {
    name: "hlsl-availability",
    class: WarningClass::Strict,
    doc: "An intrinsic that the shader model or the stage does not have is called in dead code, or for SPIR-V.",
};

pub const WARNINGS: &[&Warning] = &[&UNAVAILABLE, &UNAVAILABLE_BUT_HARMLESS];

/// A call that an entry point or an export reaches and may not make.
#[derive(Clone, Debug)]
pub struct UnavailableCall {
    /// The stage that lacks the intrinsic altogether. `None` if the shader model is too old.
    pub stage: Option<Stage>,
    /// A warning at the call, with the chain of calls that leads to it.
    pub diagnostic: Diagnostic,
}

/// Reports the faults that do not depend on optimisation: all of them under `-fhlsl-strict-availability`, and
/// otherwise those of functions declared with an `availability` attribute.
pub fn check_program(program: &Program, dialect: &Dialect, options: &Options, diagnostics: &mut Diagnostics) {
    let is_restricted = |function: &Function| function.body.is_none() && declared_models(function).next().is_some();
    if !options.strict_availability && !program.functions.values().iter().any(is_restricted) {
        return;
    }
    let mut search = Search::new(program, dialect, &UNAVAILABLE);
    (search.checks_intrinsics, search.checks_declarations) = (options.strict_availability, true);
    search.visit_roots();
    if options.strict_availability {
        program.functions.ids().for_each(|function| search.scan(function, dialect.stage));
    }
    search.found.into_iter().for_each(|call| diagnostics.report(call.diagnostic));
}

/// The calls of intrinsics that are at fault unless they turn out to be dead.
pub fn unavailable_calls(program: &Program, dialect: &Dialect) -> Vec<UnavailableCall> {
    let mut search = Search::new(program, dialect, &UNAVAILABLE_BUT_HARMLESS);
    search.visit_roots();
    search.found
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault {
    /// With the stage, if others have the function sooner.
    Model {
        needed: (u8, u8),
        stage: Option<Stage>,
    },
    Stage(Stage),
    Barrier(Stage, &'static str),
}

struct Search<'p> {
    program: &'p Program,
    model: ShaderModel,
    warning: &'static Warning,
    checks_intrinsics: bool,
    checks_declarations: bool,
    /// The call by which each function was first reached from the current root.
    callers: FxHashMap<FunctionId, (FunctionId, Span)>,
    seen: FxHashSet<(Span, Fault)>,
    found: Vec<UnavailableCall>,
}

impl<'p> Search<'p> {
    fn new(program: &'p Program, dialect: &Dialect, warning: &'static Warning) -> Self {
        let (callers, seen, found) = Default::default();
        let model = dialect.model;
        Self { program, model, warning, checks_intrinsics: true, checks_declarations: false, callers, seen, found }
    }

    fn visit_roots(&mut self) {
        let program = self.program;
        let entries = program.entries.iter().flat_map(|entry| {
            [Some(entry.function), entry.patch_constants].into_iter().flatten().map(|root| (root, Some(entry.stage)))
        });
        let mut scanned = FxHashSet::default();
        for (root, stage) in entries.chain(program.exports.iter().map(|&export| (export, None))) {
            let mut pending = VecDeque::from([root]);
            scanned.insert((root, stage));
            while let Some(function) = pending.pop_front() {
                self.scan(function, stage);
                for &(callee, span) in &program[function].calls {
                    if scanned.insert((callee, stage)) {
                        self.callers.insert(callee, (function, span));
                        pending.push_back(callee);
                    }
                }
            }
            self.callers.clear();
        }
    }

    fn scan(&mut self, id: FunctionId, stage: Option<Stage>) {
        let (program, checks_intrinsics) = (self.program, self.checks_intrinsics);
        for &expr in program[id].builtin_calls.iter().filter(|_| checks_intrinsics) {
            if let ExprKind::Builtin(call, arguments) = program[expr].kind
                && let Some(fault) = self.intrinsic_fault(call, &program[arguments], stage)
            {
                self.record(id, program[expr].span, call.name(), fault);
            }
        }
        for &(callee, span) in &program[id].calls {
            if self.checks_declarations
                && program[callee].body.is_none()
                && let Some(fault) = self.declaration_fault(&program[callee], stage)
            {
                self.record(id, span, &program[callee].name.to_string(), fault);
            }
        }
    }

    fn intrinsic_fault(&self, call: BuiltinCall, arguments: &[ExprId], stage: Option<Stage>) -> Option<Fault> {
        let Availability { stages, mut model, grouped_model } = call.row.get().availability;
        let is_wide = |&id: &ExprId| self.program[id].ty.numeric().is_some_and(|it| it.scalar.machine().bits() == 64);
        if matches!(call.lowering(), Lowering::Atomic(_)) && arguments.first().is_some_and(is_wide) {
            model = ShaderModel(6);
        }
        match stage {
            Some(stage) if !stages.contains(stage) => Some(Fault::Stage(stage)),
            _ if self.model < model => Some(Fault::Model { needed: (6, model.0), stage: None }),
            Some(stage) if Stages::GROUPED.contains(stage) && self.model < grouped_model => {
                Some(Fault::Model { needed: (6, grouped_model.0), stage: Some(stage) })
            }
            Some(stage) if call.lowering() == Lowering::BarrierByFlags => self.barrier_fault(arguments, stage),
            _ => None,
        }
    }

    fn barrier_fault(&self, arguments: &[ExprId], stage: Stage) -> Option<Fault> {
        let known = |id: ExprId| match self.program[id].kind {
            ExprKind::Constant(number) => Some(number.bits()),
            _ => None,
        };
        let memory = known(arguments[0]).unwrap_or(BarrierFlags::UAV_MEMORY.bits().into());
        let flags = BarrierFlags::new(memory, known(arguments[1])?).ok()?;
        Some(Fault::Barrier(stage, flags.barrier(Stages::GROUPED.contains(stage)).err()?))
    }

    fn declaration_fault(&self, function: &Function, stage: Option<Stage>) -> Option<Fault> {
        let is_per_stage = declared_models(function).any(|(_, stage)| stage.is_some());
        let wanted = if is_per_stage { Some(stage?) } else { None };
        match declared_models(function).find(|&(_, stage)| stage == wanted) {
            Some((needed, stage)) => ((6, self.model.0) < needed).then_some(Fault::Model { needed, stage }),
            None => wanted.map(Fault::Stage),
        }
    }

    fn record(&mut self, mut function: FunctionId, span: Span, name: &str, fault: Fault) {
        if !self.seen.insert((span, fault)) {
            return;
        }
        let (stage, message) = match fault {
            Fault::Model { needed: (major, minor), stage } => {
                let place = stage.map(|stage| format!(" in {stage} shaders")).unwrap_or_default();
                (None, format!("`{name}` needs shader model {major}.{minor}{place}, but the target is {}", self.model))
            }
            Fault::Stage(stage) => (Some(stage), format!("`{name}` is not available in {stage} shaders")),
            Fault::Barrier(stage, reason) => (Some(stage), reason.into()),
        };
        let mut diagnostic = Diagnostic::warning(self.warning, span, message);
        while let Some(&(caller, call)) = self.callers.get(&function) {
            let (inner, outer) = (&self.program[function].name, &self.program[caller].name);
            diagnostic = diagnostic.related(call, format!("`{inner}` is called here, by `{outer}`"));
            function = caller;
        }
        self.found.push(UnavailableCall { stage, diagnostic });
    }
}

/// The version and stage of each `availability` attribute.
fn declared_models(function: &Function) -> impl Iterator<Item = ((u8, u8), Option<Stage>)> {
    attributes!(function.attributes, &Attribute::Availability { major, minor, stage } => ((major, minor), stage))
        .map(|(declared, _)| declared)
}
