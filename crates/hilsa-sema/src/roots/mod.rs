//! Chooses the entry points and exports of a checked program, and checks what they reach.
//!
//! This is apart from checking, whose result depends on no entry point.

mod calls;
mod entries;
mod exports;

use hilsa_core::{Diagnostics, Dialect, Reported};

use crate::{Program, builtins};

#[derive(Clone, Debug, Default)]
pub struct RootOptions {
    /// `-E`, which a library does not use.
    pub entry: String,
    /// A file without that function is taken for a header.
    pub entry_is_optional: bool,
    /// `-default-linkage external`: a library exports every function that is not `static`.
    pub export_by_default: bool,
    /// `-exports`: each name that a library is to offer, with the function's own. If empty, the source decides.
    pub exports: Vec<(String, String)>,
    /// `-export-shaders-only`.
    pub export_shaders_only: bool,
    /// `-fhlsl-strict-availability`.
    pub strict_availability: bool,
}

/// Fills in [`Program::entries`] and [`Program::exports`].
pub fn select_roots(
    program: &mut Program,
    dialect: Dialect,
    options: &RootOptions,
    diagnostics: &mut Diagnostics,
) -> Result<(), Reported> {
    let mut selector = Selector { program, dialect, options, diagnostics };
    let found = selector.find_entries();
    selector.check_calls();
    found.and(selector.diagnostics.check())?;
    builtins::check_program(selector.program, &dialect, options.strict_availability, selector.diagnostics);
    selector.diagnostics.check()?;
    if options.exports.is_empty() { Ok(()) } else { selector.rename_exports() }
}

struct Selector<'a> {
    program: &'a mut Program,
    dialect: Dialect,
    options: &'a RootOptions,
    diagnostics: &'a mut Diagnostics,
}
