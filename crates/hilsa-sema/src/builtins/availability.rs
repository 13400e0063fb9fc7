//! Checks that the shader model and the stage have each intrinsic that a shader calls.
//!
//! DXC finds most such faults only in what is left after optimisation, so a call in dead code compiles. Hence
//! [`unavailable_calls`] only lists them, and their severity is settled once it is known which ones survive.

use std::collections::VecDeque;

use hilsa_core::{Diagnostic, Diagnostics, Dialect, ShaderModel, Span, Stage, Stages, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::Availability;
use super::{BarrierFlags, BuiltinCall, Lowering};
use crate::{Attribute, ExprId, ExprKind, Function, FunctionId, Options, Program, attributes, warnings};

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
    /// A warning at the call, with the chain of calls that leads to it.
    pub diagnostic: Diagnostic,
}

/// Reports the faults that do not depend on optimisation, which under `-fhlsl-strict-availability` are all of them.
pub fn check_program(program: &Program, dialect: &Dialect, options: &Options, diagnostics: &mut Diagnostics) {
    let mut search = Search::new(program, dialect);
    search.visit_roots();
    if options.strict_availability {
        program.functions.ids().for_each(|function| search.scan(function, dialect.stage));
    }
    for call in search.found {
        if options.strict_availability || call.error_if == ErrorIf::Reached {
            diagnostics.report(call.diagnostic);
        }
    }
}

/// The calls of intrinsics that are at fault unless they turn out to be dead.
pub fn unavailable_calls(program: &Program, dialect: &Dialect) -> Vec<UnavailableCall> {
    let mut search = Search::new(program, dialect);
    search.visit_roots();
    search.found.retain(|call| call.error_if != ErrorIf::Reached);
    search.found.iter_mut().for_each(|call| call.diagnostic.warning = Some(warnings::UNAVAILABLE_BUT_HARMLESS));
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
    Barrier(&'static str),
    NotInSpirv,
}

struct Search<'p> {
    program: &'p Program,
    dialect: Dialect,
    /// The call by which each function was first reached from the current root.
    callers: FxHashMap<FunctionId, (FunctionId, Span)>,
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
        let program = self.program;
        for &expr in &program[id].builtin_calls {
            if let ExprKind::Builtin(call, arguments) = program[expr].kind
                && let Some(fault) = self.intrinsic_fault(call, &program[arguments], stage)
            {
                self.record(id, program[expr].span, call.name(), fault, self.error_if(call, fault));
            }
        }
        for &(callee, span) in &program[id].calls {
            if program[callee].body.is_none()
                && let Some(fault) = self.declaration_fault(&program[callee], stage)
            {
                self.record(id, span, &program[callee].name.to_string(), fault, ErrorIf::Reached);
            }
        }
    }

    fn intrinsic_fault(&self, call: BuiltinCall, arguments: &[ExprId], stage: Option<Stage>) -> Option<Fault> {
        let Availability { stages, mut model, grouped_model, in_spirv } = call.row.get().availability;
        let is_wide = |&id: &ExprId| self.program[id].ty.numeric().is_some_and(|it| it.scalar.machine().bits() == 64);
        if matches!(call.lowering(), Lowering::Atomic(_)) && arguments.first().is_some_and(is_wide) {
            model = ShaderModel(6);
        }
        match stage {
            _ if !in_spirv && self.dialect.target == Target::Spirv => Some(Fault::NotInSpirv),
            Some(stage) if !stages.contains(stage) => Some(Fault::Stage(stage)),
            _ if self.dialect.model < model => Some(Fault::Model { needed: (6, model.0), stage: None }),
            Some(stage) if Stages::GROUPED.contains(stage) && self.dialect.model < grouped_model => {
                Some(Fault::Model { needed: (6, grouped_model.0), stage: Some(stage) })
            }
            Some(stage) if call.lowering() == Lowering::BarrierByFlags => self.barrier_fault(arguments, stage),
            _ => None,
        }
    }

    fn error_if(&self, call: BuiltinCall, fault: Fault) -> ErrorIf {
        match (fault, self.dialect.target) {
            (Fault::Barrier(_), _) => ErrorIf::Reached,
            (Fault::NotInSpirv, _) => ErrorIf::Lowered,
            (Fault::Stage(_), Target::Spirv) if matches!(call.lowering(), Lowering::Texture(_)) => ErrorIf::Lowered,
            (Fault::Stage(stage), _) => ErrorIf::Survives(Some(stage)),
            (Fault::Model { .. }, Target::Dxil) => ErrorIf::Survives(None),
            (Fault::Model { .. }, Target::Spirv) => ErrorIf::Never,
        }
    }

    fn barrier_fault(&self, arguments: &[ExprId], stage: Stage) -> Option<Fault> {
        let known = |id: ExprId| match self.program[id].kind {
            ExprKind::Constant(number) => Some(number.bits()),
            _ => None,
        };
        let memory = known(arguments[0]).unwrap_or(BarrierFlags::UAV_MEMORY.bits().into());
        let flags = BarrierFlags::new(memory, known(arguments[1])?).ok()?;
        Some(Fault::Barrier(flags.barrier(Stages::GROUPED.contains(stage)).err()?))
    }

    fn declaration_fault(&self, function: &Function, stage: Option<Stage>) -> Option<Fault> {
        let is_per_stage = declared_models(function).any(|(_, stage)| stage.is_some());
        let wanted = if is_per_stage { Some(stage?) } else { None };
        match declared_models(function).find(|&(_, stage)| stage == wanted) {
            Some((needed, stage)) => ((6, self.dialect.model.0) < needed).then_some(Fault::Model { needed, stage }),
            None => wanted.map(Fault::Stage),
        }
    }

    fn record(&mut self, mut function: FunctionId, span: Span, name: &str, fault: Fault, error_if: ErrorIf) {
        if !self.seen.insert((span, fault)) {
            return;
        }
        let message = match fault {
            Fault::Model { needed: (major, minor), stage } => {
                let place = stage.map(|stage| format!(" in {stage} shaders")).unwrap_or_default();
                format!("`{name}` needs shader model {major}.{minor}{place}, but the target is {}", self.dialect.model)
            }
            Fault::Stage(stage) => format!("`{name}` is not available in {stage} shaders"),
            Fault::Barrier(reason) => reason.into(),
            Fault::NotInSpirv => format!("`{name}` has no counterpart in SPIR-V"),
        };
        let mut diagnostic = Diagnostic::warning(warnings::UNAVAILABLE, span, message);
        while let Some(&(caller, call)) = self.callers.get(&function) {
            let (inner, outer) = (&self.program[function].name, &self.program[caller].name);
            diagnostic = diagnostic.related(call, format!("`{inner}` is called here, by `{outer}`"));
            function = caller;
        }
        self.found.push(UnavailableCall { error_if, diagnostic });
    }
}

/// The version and stage of each `availability` attribute.
fn declared_models(function: &Function) -> impl Iterator<Item = ((u8, u8), Option<Stage>)> {
    attributes!(function.attributes, &Attribute::Availability { major, minor, stage } => ((major, minor), stage))
        .map(|(declared, _)| declared)
}
