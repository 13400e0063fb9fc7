//! The DXIL back end of the hilsa HLSL compiler.
//!
//! 1. `legalize` rewrites each function as scalars and calls of `dx.op` functions, still in hilsa's IR.
//! 2. `analysis` finds what the result uses, and reports what the validator would refuse.
//! 3. `emit` flattens it into an LLVM module, and `metadata` describes it there.
//! 4. `container` wraps the bitcode with the parts that the runtime reads, and signs it.
//!
//! Layouts, registers and the packing of signatures are all the interface's; nothing here computes one.

mod analysis;
mod container;
mod emit;
mod legalize;
mod listing;
mod metadata;
mod ops;
mod options;
mod prepare;
mod program;
mod resources;
mod root_signature;
mod signature;
mod stage;

use hilsa_core::{Diagnostics, Dialect, Reported, Warning};
use hilsa_interface::Interface;
use hilsa_ir::Module;

use analysis::ShaderFlags;
use container::Modules;
use emit::Emitter;
use listing::Listing;
use metadata::Audience;
use root_signature::RootSignatures;

pub use container::root_signature_container;
pub use options::{Denormals, Options, Output};

pub const WARNINGS: &[&Warning] = &[];

/// Translates an optimised module whose bindings are assigned.
pub fn emit(
    module: Module,
    interface: &Interface,
    dialect: Dialect,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Output, Reported> {
    let program = &prepare::prepare(module, interface, dialect, options, diagnostics)?;
    let root_signatures = RootSignatures::compile(program, diagnostics)?;

    let mut code = Emitter::new(program);
    let annotations = metadata::declare_resources(&mut code, Audience::Driver);
    let unit_flags = code.define_functions();
    let flags = ShaderFlags::of_module(program, &unit_flags);
    metadata::describe(&mut code, annotations, flags, Audience::Driver);

    // Reflection reads a second module, which has the names and no code.
    let mut reflection = Emitter::new(program);
    let annotations = metadata::declare_resources(&mut reflection, Audience::Reflection);
    metadata::describe(&mut reflection, annotations, flags, Audience::Reflection);

    let modules = Modules { code: code.module.to_bitcode(), reflection: reflection.module.to_bitcode() };
    let hash = container::md5(&modules.code);
    let (container, reflection) = container::build(program, (flags, &unit_flags), &modules, &root_signatures, hash);
    Ok(Output {
        container,
        reflection,
        root_signature: root_signatures.main.as_deref().map(root_signature_container),
        hash,
        listing: options.listing.then(|| Listing { program, flags, hash, code: &code.module }.to_string()),
    })
}
