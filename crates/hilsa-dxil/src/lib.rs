//! The DXIL back end of the hilsa HLSL compiler.

mod container;
mod options;

use hilsa_core::{Diagnostics, Dialect, Reported, Span, Warning};
use hilsa_interface::Interface;
use hilsa_ir::Module;

pub use container::root_signature_container;
pub use options::{Denormals, Options, Output};

pub const WARNINGS: &[&Warning] = &[];

/// Translates an optimised module whose bindings are assigned.
pub fn emit(
    _: Module,
    _: &Interface,
    _: Dialect,
    _: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Output, Reported> {
    Err(diagnostics.error(Span::NONE, "DXIL output is not available yet"))
}
