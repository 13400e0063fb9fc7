//! The SPIR-V back end of the hilsa HLSL compiler.
//!
//! [`emit`] turns optimised IR and the shader's interface into a module for Vulkan, with DXC's conventions. It has
//! three layers. `legalize` rewrites what SPIR-V lacks, within the IR. `body` translates each function in one walk,
//! and asks `module` for types, constants and variables, which are declared on first use. `writer` holds the words.
//!
//! Layouts, bindings and locations come from the interface and are only copied here. Whatever the source can do that
//! Vulkan forbids is an error at its place in the source.

mod body;
mod legalize;
mod listing;
mod module;
mod options;
mod writer;

use hilsa_core::{Diagnostics, Dialect, Reported, Sources, Warning};
use hilsa_interface::Interface;
use hilsa_ir::Module;

pub use listing::{disassemble, try_disassemble};
pub use module::{BLOCK_LAYOUT, is_known_extension};
pub use options::{DebugOptions, FloatControls, Options, TargetEnv};

use module::{Input, ModuleEmitter};

/// The warnings that this crate gives.
pub const WARNINGS: &[&Warning] = &[&BLOCK_LAYOUT];

/// Translates an optimised module whose interface has its bindings.
pub fn emit(
    mut module: Module,
    interface: &Interface,
    dialect: Dialect,
    options: &Options,
    floats: FloatControls,
    sources: &dyn Sources,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u32>, Reported> {
    legalize::legalize(&mut module, interface, dialect.model);
    let mut emitter = ModuleEmitter::new(&module, Input { interface, dialect, options, floats, sources }, diagnostics);
    if module.entries.is_empty() && module.exports.is_empty() {
        emitter.emit_empty_library();
    }
    module.entries.iter().for_each(|&entry| emitter.emit_entry(entry));
    module.exports.iter().for_each(|export| emitter.emit_export(export));
    emitter.finish()
}
