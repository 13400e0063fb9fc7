//! The phases of a compile with their own results laid open, for the language server. This is no stable interface.
//!
//! Each function gives `None` if the input cannot be read. While the files stay the same, so do the spans.

use hilsa_core::{Diagnostic, Span, Target};
use hilsa_interface::Interface;
use hilsa_lower::Lowered;
use hilsa_sema::Program;
use hilsa_sema::observer::{Observations, Purpose};
use hilsa_syntax::{FileSystem, Preprocessor, SourceMap, Trace};

use super::{Compile, checking_options, depth, preprocessor_options, select_roots};
use crate::{Goal, Options};

/// All that the front end knows of a shader, errors or not.
#[derive(Debug, Default)]
pub struct Inspection {
    pub sources: SourceMap,
    pub trace: Trace,
    pub observations: Observations,
    pub program: Program,
    /// Without bindings. A shader with errors has none.
    pub interface: Option<Interface>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What only a whole compile can tell.
#[derive(Debug)]
pub struct Build {
    pub interface: Option<Interface>,
    /// Those of the front end too.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks a shader. What it gives once it `is_cancelled` is worthless.
pub fn check(
    options: &Options,
    files: &dyn FileSystem,
    purpose: Purpose,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<Inspection> {
    preprocess(options, files, |mut preprocessor| {
        let Compile { dialect, diagnostics: mut sink, .. } = Compile::new(options);
        let (mut observations, checking) = (Observations { purpose, ..Default::default() }, checking_options(options));
        preprocessor.start_trace();
        let checked = hilsa_sema::check_observed(
            &mut preprocessor,
            dialect,
            &checking,
            &mut sink,
            &mut observations,
            is_cancelled,
        );
        let (program, is_sound) = if purpose != Purpose::Diagnostics || is_cancelled() {
            (checked.unwrap_or_else(|faulty| *faulty.program), false)
        } else {
            let (program, outcome) = select_roots(checked, options, &mut sink);
            (program, outcome.is_ok())
        };
        let description =
            is_sound.then(|| hilsa_describe::describe(&program, dialect, &options.interface, None, &mut sink));
        Inspection {
            trace: preprocessor.take_trace(),
            sources: preprocessor.into_sources(),
            observations,
            program,
            interface: description.and_then(Result::ok).map(|description| description.interface),
            diagnostics: sink.into_vec(),
        }
    })
}

/// Compiles a shader, and keeps none of its code.
pub fn build(options: &Options, files: &dyn FileSystem) -> Option<Build> {
    preprocess(options, files, |mut preprocessor| {
        let mut compile = Compile::new(options);
        let lowered = compile.check(&mut preprocessor).and_then(|program| compile.lower(program, &preprocessor));
        let finish = |Lowered { mut module, mut interface, availability }| {
            hilsa_core::stack::with_room(depth::stack_bytes(&module), || {
                compile.optimize(&mut module, &mut interface, Some(availability)).ok()?;
                match (options.goal, options.target) {
                    (Goal::Binary, Target::Spirv) => _ = compile.emit_spirv(module, &interface, preprocessor.sources()),
                    (Goal::Binary, Target::Dxil) => _ = compile.emit_dxil(module, &interface, preprocessor.sources()),
                    _ => {}
                }
                Some(interface)
            })
        };
        Build { interface: lowered.ok().and_then(finish), diagnostics: compile.diagnostics.into_vec() }
    })
}

/// The files that a shader reads.
pub fn sources(options: &Options, files: &dyn FileSystem) -> Option<SourceMap> {
    preprocess(options, files, |mut preprocessor| {
        preprocessor.print_range(Span::NONE, 1);
        preprocessor.into_sources()
    })
}

/// What the preprocessor makes of the text at `range`, cut off after `max_tokens`.
pub fn expansion(options: &Options, files: &dyn FileSystem, range: Span, max_tokens: usize) -> Option<String> {
    preprocess(options, files, |mut preprocessor| preprocessor.print_range(range, max_tokens))
}

fn preprocess<T>(options: &Options, files: &dyn FileSystem, work: impl FnOnce(Preprocessor) -> T) -> Option<T> {
    crate::stack::isolate(files, |files| {
        let (input, preprocessing) = (files.read(&options.input).ok()?, preprocessor_options(options));
        Some(work(Preprocessor::new(&options.input, input, files, &preprocessing, options.dialect())))
    })
}
