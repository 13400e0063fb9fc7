//! A fast HLSL compiler for SPIR-V and DXIL.
//!
//! [`compile`] takes [`Options`] and a source of files, and returns an [`Output`]. It keeps no global state, so any
//! number of threads may call it at once.
//!
//! ```
//! use hilsa::{Memory, Options, Target};
//!
//! let files = Memory::from_iter([
//!     ("colours.hlsli", "static const float4 Orange = float4(1, 0.5, 0, 1);"),
//!     ("flat.hlsl", "#include \"colours.hlsli\"\nfloat4 main() : SV_Target { return Orange * BRIGHTNESS; }"),
//! ]);
//! let options = Options::new("flat.hlsl", "ps_6_0".parse()?, Target::Spirv).define("BRIGHTNESS", "0.5");
//! let shader = hilsa::compile(&options, &files).into_result()?;
//! assert!(shader.binary.starts_with(&0x0723_0203_u32.to_le_bytes()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Bad input never panics. It gives [`Diagnostic`]s, as data and as text:
//!
//! ```
//! # use hilsa::{Memory, Options, Target};
//! let files = Memory::from_iter([("bad.hlsl", "float4 main() : SV_Target {\n  return colour;\n}")]);
//! let output = hilsa::compile(&Options::new("bad.hlsl", "ps_6_0".parse()?, Target::Dxil), &files);
//! assert!(output.result.is_err());
//! assert_eq!(output.diagnostics[0].location.as_ref().map(|place| place.line), Some(2));
//! assert!(output.diagnostics[0].to_string().starts_with("bad.hlsl:2:10: error: "));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Disk`] reads real files, [`Cache`] shares work between compiles, and [`CommandLine`] makes [`Options`] from DXC's
//! arguments.

pub mod binary;
mod cache;
mod clock;
pub mod command_line;
mod diagnostic;
mod files;
mod float_environment;
mod link;
mod options;
mod output;
mod pipeline;
mod profile;
mod stack;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

pub use cache::{Cache, Storage};
pub use command_line::CommandLine;
pub use diagnostic::{Diagnostic, Location, Note};
pub use files::{Disk, Memory, normalize};
pub use hilsa_core::{
    LanguageVersion, Majorness, ResourceClass, Severity, ShaderModel, Stage, Target, Warning, WarningClass,
    WarningPolicy,
};
pub use hilsa_describe::Options as InterfaceOptions;
pub use hilsa_dxil::{Database, Denormals, Hash};
pub use hilsa_interface::{Binding, BindingOptions, RegisterMapping, Shift, VulkanLayout};
pub use hilsa_lower::FlowControl;
pub use hilsa_reflect as reflect;
pub use hilsa_spirv::{DebugOptions as SpirvDebugOptions, Options as SpirvOptions, TargetEnv};
pub use hilsa_syntax::{FileSystem, SourceFile};
pub use link::{Library, link};
pub use options::{DxilOptions, Goal, LanguageOptions, Options};
pub use output::{Artifacts, Error, Failure, Output};
#[doc(hidden)]
pub use pipeline::inspect;
pub use profile::{Profile, ProfileError};

/// The compiler's version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Compiles `options.input`, reading it and all that it includes from `files`.
///
/// The work is done as by [`isolated`], but `files` is called on the caller's stack and under its floating-point
/// settings. A bug in the compiler comes back as [`Failure::Internal`].
pub fn compile(options: &Options, files: &dyn FileSystem) -> Output {
    run_isolated(options, files, |files| pipeline::run(options, files))
}

fn run_isolated(options: &Options, files: &dyn FileSystem, work: impl FnOnce(&dyn FileSystem) -> Output) -> Output {
    catch_bugs(&options.input, || stack::isolate(files, work)).unwrap_or_else(|bug| *bug)
}

/// Turns a panic into the output of a failed compile of `input`.
fn catch_bugs<T>(input: &Path, work: impl FnOnce() -> T) -> Result<T, Box<Output>> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Output::internal_error(input, message.unwrap_or("a panic")).into()
    })
}

/// Runs `work` on the caller's thread, but on a large stack and with the default floating-point settings.
///
/// So the caller's stack may be small, and its rounding mode, flush-to-zero, traps and status flags neither matter nor
/// change. Such a caller can use it for work on a compile's results too, such as printing [`reflect::Reflection`].
pub fn isolated<T>(work: impl FnOnce() -> T) -> T {
    stack::isolate(&Memory::default(), |_| work())
}

/// The code of each kind of error, with a sentence on what it means.
pub fn errors() -> impl Iterator<Item = (&'static str, &'static str)> {
    hilsa_core::Code::all().map(|code| (code.name(), code.doc()))
}

/// Every warning that the compiler can give. Several may share a name.
pub fn warnings() -> impl Iterator<Item = &'static Warning> {
    [
        hilsa_syntax::WARNINGS,
        hilsa_sema::WARNINGS,
        hilsa_describe::WARNINGS,
        hilsa_lower::WARNINGS,
        hilsa_opt::WARNINGS,
        hilsa_rootsig::WARNINGS,
        hilsa_spirv::WARNINGS,
        hilsa_dxil::WARNINGS,
    ]
    .into_iter()
    .flatten()
    .copied()
}
