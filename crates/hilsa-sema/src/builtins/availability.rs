//! Checks that the shader model and the stage have each intrinsic that a shader calls.
//!
//! DXC finds most such faults only in what is left after optimisation, so a call in dead code compiles. Hence
//! [`unavailable_calls`] only lists them, and their severity is settled once it is known which ones survive.

use std::collections::VecDeque;

use hilsa_core::op::{Barrier, StageOp};
use hilsa_core::{
    Code, Diagnostic, DiagnosticKind, Diagnostics, Dialect, Legacy, Severity, Span, Stage, Stages, feature,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BarrierFlags, BuiltinCall, Lowering};
use crate::{Attribute, ExprId, ExprKind, Function, FunctionId, Program, attributes, warnings};

/// When a call is an error and not just a warning. Each is as late as DXC would notice it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorIf {
    Reached,
    /// Unless it stands under a constant condition that is false.
    Lowered,
    /// If it is left after optimisation: in an entry point of this stage, or without one anywhere.
    Survives(Option<Stage>),
    /// SPIR-V has capabilities instead of shader models.
    Never,
}

/// A call that an entry point or an export reaches and may not make.
#[derive(Clone, Debug)]
pub struct UnavailableCall {
    pub error_if: ErrorIf,
    /// No valid module can hold the call of a missing intrinsic, so its error cannot be turned into a warning.
    pub is_intrinsic: bool,
    /// A warning at the call, with the chain of calls that leads to it.
    pub diagnostic: Diagnostic,
    code: Code,
}

/// Reports the faults that do not depend on optimisation, which under `-fhlsl-strict-availability` are all of them.
pub fn check_program(program: &Program, dialect: &Dialect, is_strict: bool, diagnostics: &mut Diagnostics) {
    let mut search = Search::new(program, dialect);
    search.visit_roots();
    if is_strict {
        let callers = program.functions.ids().map(Some).chain([None]);
        callers.for_each(|caller| search.scan(caller, dialect.stage));
    }
    for call in search.found {
        if is_strict || call.error_if == ErrorIf::Reached {
            diagnostics.report(call.diagnostic);
        }
    }
}

/// The calls that are at fault unless they turn out to be dead.
pub fn unavailable_calls(program: &Program, dialect: &Dialect) -> Vec<UnavailableCall> {
    let mut search = Search::new(program, dialect);
    search.visit_roots();
    search.found.retain(|call| call.error_if != ErrorIf::Reached);
    search.found
}

impl UnavailableCall {
    /// What to report, once it is known whether [`error_if`](Self::error_if) holds.
    pub fn into_diagnostic(self, holds: bool) -> Diagnostic {
        match (holds, self.is_intrinsic) {
            (true, true) => {
                Diagnostic { severity: Severity::Error, kind: DiagnosticKind::Error(self.code), ..self.diagnostic }
            }
            (true, false) => self.diagnostic,
            (false, _) => {
                Diagnostic { kind: DiagnosticKind::Warning(warnings::UNAVAILABLE_BUT_HARMLESS), ..self.diagnostic }
            }
        }
    }
}

/// Whether a call of a function without a body can be left to a linker.
pub fn can_import(dialect: &Dialect) -> bool {
    dialect.stage.is_none() && dialect.target.info().links_libraries
}

pub(crate) fn states_availability(function: &Function) -> bool {
    declared_models(function).next().is_some()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fault {
    /// With the stage, if others have the function sooner.
    Model {
        needed: (u8, u8),
        stage: Option<Stage>,
    },
    Stage(Stage),
    Barrier(&'static str),
    NotInSpirv,
}

/// A function, or with `None` the initializers of the globals, which run before every root.
type Caller = Option<FunctionId>;

/// The calls of functions and of intrinsics.
fn calls_of(program: &Program, caller: Caller) -> (&[(FunctionId, Span)], &[ExprId]) {
    match caller {
        Some(id) => (&program[id].calls, &program[id].builtin_calls),
        None => (&program.initializer_calls, &program.initializer_builtin_calls),
    }
}

struct Search<'p> {
    program: &'p Program,
    dialect: Dialect,
    /// The call by which each function was first reached from the current root.
    callers: FxHashMap<FunctionId, (Caller, Span)>,
    seen: FxHashSet<(Span, Fault)>,
    found: Vec<UnavailableCall>,
}

impl<'p> Search<'p> {
    fn new(program: &'p Program, dialect: &Dialect) -> Self {
        let (callers, seen, found) = Default::default();
        Self { program, dialect: *dialect, callers, seen, found }
    }

    fn visit_roots(&mut self) {
        let program = self.program;
        let entries = program.entries.iter().flat_map(|entry| {
            [Some(entry.function), entry.patch_constants].into_iter().flatten().map(|root| (root, Some(entry.stage)))
        });
        let mut scanned = FxHashSet::default();
        for (root, stage) in entries.chain(program.exports.iter().map(|&export| (export, None))) {
            let mut pending: VecDeque<_> =
                [Some(root), None].into_iter().filter(|&caller| scanned.insert((caller, stage))).collect();
            while let Some(caller) = pending.pop_front() {
                self.scan(caller, stage);
                for &(callee, span) in calls_of(program, caller).0 {
                    if scanned.insert((Some(callee), stage)) {
                        self.callers.insert(callee, (caller, span));
                        pending.push_back(Some(callee));
                    }
                }
            }
            self.callers.clear();
        }
    }

    fn scan(&mut self, caller: Caller, stage: Option<Stage>) {
        let program = self.program;
        let (calls, builtin_calls) = calls_of(program, caller);
        for &expr in builtin_calls {
            if let ExprKind::Builtin(call, arguments) = program[expr].kind
                && let Some(fault) = self.intrinsic_fault(call, &program[arguments], stage)
            {
                self.record(caller, program[expr].span, call.name(), fault, Some(call));
            }
        }
        for &(callee, span) in calls {
            if program[callee].body.is_none()
                && let Some(fault) = self.declaration_fault(&program[callee], stage)
            {
                self.record(caller, span, &program[callee].name.to_string(), fault, None);
            }
        }
    }

    fn intrinsic_fault(&self, call: BuiltinCall, arguments: &[ExprId], stage: Option<Stage>) -> Option<Fault> {
        let is_wide = |&id: &ExprId| self.program[id].ty.numeric().is_some_and(|it| it.scalar.machine().bits() == 64);
        let is_atomic64 = matches!(call.lowering(), Lowering::Atomic(_)) && arguments.first().is_some_and(is_wide);
        let barrier = (call.lowering() == Lowering::BarrierByFlags).then(|| self.barrier_flags(arguments)).flatten();
        let feature = match barrier {
            Some(flags) if flags.contains(BarrierFlags::REORDER_SCOPE) => feature::REORDERING,
            _ if is_atomic64 => feature::ATOMIC64,
            _ => call.row.get().feature,
        };
        let (model, staged_model) = (feature.model, feature.model_in(stage));
        match stage {
            _ if !feature.exists_on(self.dialect.target) => Some(Fault::NotInSpirv),
            Some(stage) if !feature.stages.contains(stage) => Some(Fault::Stage(stage)),
            _ if self.dialect.model < model => Some(Fault::Model { needed: (6, model.0), stage: None }),
            _ if self.dialect.model < staged_model => Some(Fault::Model { needed: (6, staged_model.0), stage }),
            Some(stage) => barrier?.fault(Stages::GROUPED.contains(stage), stage == Stage::Node).map(Fault::Barrier),
            _ => None,
        }
    }

    fn error_if(&self, intrinsic: Option<BuiltinCall>, fault: Fault) -> ErrorIf {
        let is_texture = intrinsic.is_some_and(|call| matches!(call.lowering(), Lowering::Texture(_)));
        // Without a group, the rest of `AllMemoryBarrier` is left.
        let orders_resources = intrinsic.is_some_and(|call| {
            call.lowering() == Lowering::Barrier(Barrier::SHARED_MEMORY | Barrier::DEVICE_RESOURCES)
        });
        match fault {
            Fault::Barrier(_) => ErrorIf::Reached,
            Fault::NotInSpirv => ErrorIf::Lowered,
            _ if intrinsic.is_some_and(|call| matches!(call.lowering(), Lowering::Stage(StageOp::Hit(_)))) => {
                ErrorIf::Reached
            }
            Fault::Stage(_) if is_texture && self.dialect.has(Legacy::DeadSamplingIsError) => ErrorIf::Lowered,
            Fault::Stage(_) if orders_resources && !self.dialect.target.info().has_shader_models => ErrorIf::Never,
            Fault::Stage(stage) => ErrorIf::Survives(Some(stage)),
            Fault::Model { .. } if intrinsic.is_some() && !self.dialect.target.info().has_shader_models => {
                ErrorIf::Never
            }
            Fault::Model { stage, .. } => ErrorIf::Survives(stage),
        }
    }

    fn barrier_flags(&self, arguments: &[ExprId]) -> Option<BarrierFlags> {
        let known = |position: usize| Some(self.program.folded(arguments[position])?.bits());
        let memory = known(0).unwrap_or(BarrierFlags::UAV_MEMORY.bits().into());
        BarrierFlags::new(&self.program.types, self.program[arguments[0]].ty, memory, known(1)?).ok()
    }

    fn declaration_fault(&self, function: &Function, stage: Option<Stage>) -> Option<Fault> {
        let is_per_stage = declared_models(function).any(|(_, stage)| stage.is_some());
        let wanted = if is_per_stage { Some(stage?) } else { None };
        match declared_models(function).find(|&(_, stage)| stage == wanted) {
            Some((needed, stage)) => ((6, self.dialect.model.0) < needed).then_some(Fault::Model { needed, stage }),
            None => wanted.map(Fault::Stage),
        }
    }

    fn record(&mut self, mut caller: Caller, span: Span, name: &str, fault: Fault, intrinsic: Option<BuiltinCall>) {
        if !self.seen.insert((span, fault)) {
            return;
        }
        let (code, message) = match fault {
            Fault::Model { needed: (major, minor), stage } => {
                let place = stage.map(|stage| format!(" in {stage} shaders")).unwrap_or_default();
                let target = self.dialect.model;
                (
                    Code::ShaderModel,
                    format!("`{name}` needs shader model {major}.{minor}{place}, but the target is {target}"),
                )
            }
            Fault::Stage(stage) => (Code::WrongStage, format!("`{name}` is not available in {stage} shaders")),
            Fault::Barrier(reason) => (Code::WrongStage, reason.into()),
            Fault::NotInSpirv => (Code::NotInSpirv, format!("`{name}` has no counterpart in SPIR-V")),
        };
        let mut diagnostic = Diagnostic::warning(warnings::UNAVAILABLE, span, message);
        while let Some(inner) = caller
            && let Some(&(outer, call)) = self.callers.get(&inner)
        {
            let by = outer.map_or_else(|| "an initializer".into(), |outer| format!("`{}`", self.program[outer].name));
            diagnostic = diagnostic.related(call, format!("`{}` is called here, by {by}", self.program[inner].name));
            caller = outer;
        }
        let error_if = self.error_if(intrinsic, fault);
        self.found.push(UnavailableCall { error_if, is_intrinsic: intrinsic.is_some(), diagnostic, code });
    }
}

/// The version and stage of each `availability` attribute.
fn declared_models(function: &Function) -> impl Iterator<Item = ((u8, u8), Option<Stage>)> {
    attributes!(function.attributes, &Attribute::Availability { major, minor, stage } => ((major, minor), stage))
        .map(|(declared, _)| declared)
}
