//! The DXIL back end of the hilsa HLSL compiler.
//!
//! 1. `legalize` rewrites each function as scalars and calls of `dx.op` functions, still in hilsa's IR.
//! 2. `analysis` finds what the result uses, and reports what the validator would refuse.
//! 3. `emit` flattens it into an LLVM module, and `metadata` describes it there.
//! 4. `container` wraps the bitcode with the parts that the runtime reads, and signs it.
//!
//! [`Container`] and [`reflection`] read back what this or DXC has written, and [`link`] raises libraries into the IR.
//!
//! Layouts, registers and the packing of signatures are all the interface's; nothing here computes one.

mod analysis;
mod container;
mod emit;
mod legalize;
mod link;
mod metadata;
mod ops;
mod options;
mod prepare;
mod program;
mod reconvergence;
pub mod reflection;
mod resources;
mod root_signature;
mod signature;
mod stage;
mod symbol;
mod validator;

use hilsa_core::{Diagnostics, Dialect, Reported, Sources, Warning};
use hilsa_interface::Interface;
use hilsa_ir::Module;

use analysis::ShaderFlags;
use container::Contents;
use emit::{DebugInfo, Emitter};
use metadata::Audience;
use root_signature::RootSignatures;

pub use container::{
    Builder, CompilerVersion, Container, EditError, ReadError, Rejection, StoredDatabase, Tag,
    root_signature_container, unwrap_database,
};
pub use link::{Library, LinkOptions, Linked, link};
pub use options::{Database, DebugOptions, Denormals, Hash, Options, Output};

pub const WARNINGS: &[&Warning] = &[];

/// Translates an optimised module whose bindings are assigned.
pub fn emit(
    module: Module,
    interface: &Interface,
    dialect: Dialect,
    options: &Options,
    sources: &dyn Sources,
    diagnostics: &mut Diagnostics,
) -> Result<Output, Reported> {
    let program = &prepare::prepare(module, interface, dialect, options, diagnostics)?;
    let root_signatures = RootSignatures::compile(program, diagnostics)?;

    let mut code = Emitter::new(program, None);
    let annotations = metadata::declare_resources(&mut code, Audience::Driver);
    let unit_flags = code.define_functions();
    let flags = ShaderFlags::of_module(program, &unit_flags);
    metadata::describe(&mut code, annotations, flags, &root_signatures);
    let (instruction_count, text) = (code.module.instruction_count(), options.listing.then(|| code.module.to_string()));
    let code = code.into_bitcode();

    // Reflection reads a module with the names and no code, and a debugger one with both.
    let mut reflection = Emitter::new(program, None);
    let annotations = metadata::declare_resources(&mut reflection, Audience::Reflection);
    metadata::describe(&mut reflection, annotations, flags, &root_signatures);
    metadata::count(&mut reflection, instruction_count);
    let reflection = reflection.into_bitcode();
    let debug = options.debug.as_ref().filter(|debug| debug.needs_module()).map(|options| {
        let mut debug = Emitter::new(program, Some(DebugInfo::new(sources, &program.pool.debug)));
        let annotations = metadata::declare_resources(&mut debug, Audience::Debugger);
        debug.define_functions();
        metadata::describe(&mut debug, annotations, flags, &root_signatures);
        debug.debug.take().into_iter().for_each(|info| info.finish(&mut debug, options));
        debug.into_bitcode()
    });

    let contents = Contents { flags, unit_flags, root_signatures, code, reflection, debug };
    let output = container::build(program, contents, sources);
    let listing = text.map(|code| {
        let needs: String = flags.descriptions().map(|feature| format!("; Needs {feature}\n")).collect();
        format!("; Hash {}\n{needs}\n{code}", output.hash)
    });
    Ok(Output { listing, ..output })
}
