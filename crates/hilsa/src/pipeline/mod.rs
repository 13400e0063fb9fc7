//! The phases of a compile, in order.

mod depth;
mod emit;
pub mod inspect;
mod link;
mod sharing;

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use hilsa_core::{Code, Diagnostics, Dialect, Legacy, Reported, Target, stack};
use hilsa_interface::{Direction, Interface, RootSignatureText, SystemValue};
use hilsa_ir::Module;
use hilsa_lower::{AvailabilityCheck, Lowered};
use hilsa_reflect::Reflection;
use hilsa_sema::{Faulty, Program};
use hilsa_syntax::{FileSystem, Preprocessor, SourceMap};

use crate::clock::Stopwatch;
use crate::{Artifacts, Denormals, Diagnostic, Failure, Goal, Options, Output, Profile};

pub use link::link;
pub use sharing::run_sharing;

pub fn run(options: &Options, files: &dyn FileSystem) -> Output {
    if let Some(refusal) = refusal(options) {
        return refusal;
    }
    let mut compile = Compile::new(options);
    let input = match files.read(&options.input) {
        Ok(input) => input,
        Err(error) => {
            let message = format!("cannot read `{}`: {error}", options.input.display());
            return Output::failed(Failure::Input, vec![Diagnostic::without_location(Code::UnreadableInput, message)]);
        }
    };
    let preprocessing = preprocessor_options(options);
    let mut preprocessor = Preprocessor::new(&options.input, input, files, &preprocessing, compile.dialect);
    let result = compile.reach_goal(&mut preprocessor);
    compile.into_output(result, &Arc::new(preprocessor.into_sources()))
}

/// The output for options that contradict each other.
fn refusal(options: &Options) -> Option<Output> {
    let conflicts: Vec<_> =
        options.conflicts().map(|message| Diagnostic::without_location(Code::InvalidOptions, message)).collect();
    (!conflicts.is_empty()).then(|| Output::failed(Failure::Input, conflicts))
}

fn preprocessor_options(options: &Options) -> hilsa_syntax::Options {
    hilsa_syntax::Options {
        defines: options.defines.clone(),
        include_dirs: options.include_dirs.clone(),
        legacy_macro_expansion: options.language.legacy_macro_expansion,
        ignore_line_directives: options.language.ignore_line_directives,
        spirv_version: (options.target == Target::Spirv).then(|| (1, options.spirv.target_env.minor_version())),
        root_signature_macro: match (options.profile, options.target) {
            (Profile::RootSignature { .. }, _) => Some(options.entry.clone()),
            (_, Target::Dxil) => options.dxil.root_signature_macro.clone(),
            (_, Target::Spirv) => None,
        },
    }
}

fn checking_options(options: &Options) -> hilsa_sema::Options {
    hilsa_sema::Options {
        writable_uniforms: options.language.writable_uniforms,
        list_constants: options.reflect || options.goal == Goal::Interface || options.debug_info,
    }
}

fn root_options(options: &Options) -> hilsa_sema::RootOptions {
    hilsa_sema::RootOptions {
        entry: options.entry.clone(),
        entry_is_optional: options.goal == Goal::Interface,
        export_by_default: options.language.export_by_default || options.profile == Profile::OFFLINE_LIBRARY,
        exports: if options.target == Target::Dxil { options.dxil.exports.clone() } else { Vec::new() },
        export_shaders_only: options.target == Target::Dxil && options.dxil.export_shaders_only,
        strict_availability: options.language.strict_availability,
    }
}

/// Chooses the roots of a checked program. If it has errors, its declarations are searched for more.
fn select_roots(
    checked: Result<Program, Faulty>,
    options: &Options,
    sink: &mut Diagnostics,
) -> (Program, Result<(), Reported>) {
    let (program, outcome) = match checked {
        Ok(mut program) => {
            let outcome = hilsa_sema::select_roots(&mut program, options.dialect(), &root_options(options), sink);
            (program, outcome)
        }
        Err(faulty) => (*faulty.program, Err(faulty.reported)),
    };
    if outcome.is_err() {
        hilsa_describe::check_declarations(&program, options.dialect(), &options.interface, sink);
    }
    (program, outcome)
}

struct Compile<'a> {
    options: &'a Options,
    dialect: Dialect,
    denormals: Option<Denormals>,
    linked_root_signatures: Vec<Option<Vec<u8>>>,
    diagnostics: Diagnostics,
    timings: Vec<(&'static str, Duration)>,
    ir: String,
}

impl<'a> Compile<'a> {
    fn new(options: &'a Options) -> Self {
        let dialect = options.dialect();
        let diagnostics = Diagnostics::new(options.warnings.clone(), dialect.version);
        Self {
            options,
            dialect,
            denormals: options.denormals,
            linked_root_signatures: Vec::new(),
            diagnostics,
            timings: Vec::new(),
            ir: String::new(),
        }
    }

    fn into_output(self, result: Result<Artifacts, Reported>, sources: &Arc<SourceMap>) -> Output {
        Output {
            result: self.diagnostics.check().and(result).map_err(|_| Failure::Input),
            diagnostics: self.diagnostics.into_vec().into_iter().map(|it| Diagnostic::new(it, sources)).collect(),
            dependencies: sources.files().map(|(path, _)| path.into()).collect(),
            timings: self.timings,
            ir: self.ir,
            depends_on_places: sources.has_told_places(),
        }
    }

    /// Runs and times one phase. The next never starts after an error.
    fn phase<T>(
        &mut self,
        name: &'static str,
        work: impl FnOnce(&mut Diagnostics) -> Result<T, Reported>,
    ) -> Result<T, Reported> {
        let start = Stopwatch::start();
        let result = work(&mut self.diagnostics);
        self.timings.push((name, start.elapsed()));
        self.diagnostics.check().and(result)
    }

    fn reach_goal(&mut self, preprocessor: &mut Preprocessor) -> Result<Artifacts, Reported> {
        let options = self.options;
        if options.goal == Goal::Preprocessed {
            let text = self.phase("preprocess", |sink| Ok(preprocessor.print(sink)))?;
            return Ok(Artifacts { text, ..Artifacts::default() });
        }
        if let Profile::RootSignature { minor } = options.profile {
            return self
                .phase("root signature", |sink| emit::root_signature_alone(preprocessor, &options.entry, minor, sink));
        }
        let program = self.check(preprocessor)?;
        self.compile_program(program, preprocessor)
    }

    /// All phases after checking.
    fn compile_program(&mut self, program: Program, preprocessor: &Preprocessor) -> Result<Artifacts, Reported> {
        let Lowered { module, interface, availability } = self.lower(program, preprocessor)?;
        let sources = preprocessor.sources();
        stack::with_room(depth::stack_bytes(&module), || self.finish(module, interface, Some(availability), sources))
    }

    fn finish(
        &mut self,
        mut module: Module,
        mut interface: Interface,
        availability: Option<AvailabilityCheck>,
        sources: &SourceMap,
    ) -> Result<Artifacts, Reported> {
        let options = self.options;
        self.optimize(&mut module, &mut interface, availability)?;
        let mut artifacts = match (options.goal, options.target) {
            (Goal::Interface, _) => Artifacts::default(),
            (Goal::LlvmIr, _) => self.emit_llvm(module, &interface)?,
            (_, Target::Spirv) => self.emit_spirv(module, &interface, sources)?,
            (_, Target::Dxil) => self.emit_dxil(module, &interface, sources)?,
        };
        if options.reflect || options.listing || options.goal == Goal::Interface {
            let reflection = Reflection::new(&interface, options.target);
            artifacts.listing = artifacts.listing.map(|code| reflection.listing_header() + &code);
            artifacts.reflection = Some(reflection);
        }
        Ok(artifacts)
    }

    fn check(&mut self, preprocessor: &mut Preprocessor) -> Result<Program, Reported> {
        let (options, dialect) = (self.options, self.dialect);
        self.phase("parse and check", |sink| {
            let checked = hilsa_sema::check(preprocessor, dialect, &checking_options(options), sink);
            let (program, outcome) = select_roots(checked, options, sink);
            outcome.map(|()| program)
        })
    }

    fn lower(&mut self, program: Program, preprocessor: &Preprocessor) -> Result<Lowered, Reported> {
        let (options, dialect) = (self.options, self.dialect);
        let root_signature =
            preprocessor.root_signature().map(|(text, span)| RootSignatureText { text: text.into(), span });
        let description = self.phase("describe", |sink| {
            hilsa_describe::describe(&program, dialect, &options.interface, root_signature, sink)
        })?;
        let lowering = hilsa_lower::Options { flow_control: options.flow_control, debug: options.debug_detail() };
        self.phase("lower", |sink| hilsa_lower::lower(&program, description, dialect, lowering, sink))
    }

    /// The rest of what the two targets share: optimised IR and assigned bindings.
    fn optimize(
        &mut self,
        module: &mut Module,
        interface: &mut Interface,
        availability: Option<AvailabilityCheck>,
    ) -> Result<(), Reported> {
        let (options, dialect) = (self.options, self.dialect);
        self.dump("before optimisation", module);
        let optimizing = hilsa_opt::Options {
            check_bounds: options.target.info().is_validated,
            remove_unread_shared_memory: dialect.has(Legacy::UnreadSharedMemoryIsDead),
            optimize: options.optimize,
            ieee_strict: options.ieee_strict,
            writes_position: interface.varyings.iter().any(|varying| {
                varying.direction == Direction::Output && varying.system_value() == Some(SystemValue::Position)
            }),
            hoists_later: options.target == Target::Dxil,
        };
        self.phase("optimise", |sink| hilsa_opt::optimize(module, &optimizing, sink))?;
        self.dump("after optimisation", module);

        self.phase("bind", |sink| {
            availability.map_or(Ok(()), |availability| availability.finish(module, sink))?;
            let usage = hilsa_opt::usage(module);
            interface.assign_bindings(&usage.resources, &usage.counters, dialect, &options.bindings, sink)
        })
    }

    fn dump(&mut self, moment: &str, module: &Module) {
        if self.options.dump_ir {
            _ = writeln!(self.ir, "; The IR {moment}\n{module}");
        }
    }
}
