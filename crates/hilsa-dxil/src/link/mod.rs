//! The linker. It raises the code of DXIL libraries into the IR, so that the optimiser inlines and folds it, and the
//! back end writes the result like any other shader.
//!
//! | In a library | In the IR |
//! |---|---|
//! | A graph of basic blocks with phis | Regions with results |
//! | A vector or matrix in a register | Its scalars |
//! | A `dx.op` call | The IR's own operation, if that folds or depends on the shader model; else an `Op::Native` |
//! | A handle made from a variable or a heap | An `Op::Handle` |
//! | Metadata | The [`Interface`] |
//!
//! Only what the roots reach is raised. No library is trusted: what is ill-formed gives an error.

mod entry;
mod fault;
mod layouts;
mod library;
mod raise;
mod resources;
mod roots;
mod symbols;
mod types;

use hilsa_core::{Code, Diagnostics, Dialect, Reported};
use hilsa_interface::Interface;
use hilsa_ir::{Module, Op, Pool};

use self::fault::{Fault, Result};
pub use self::library::Library;
use self::symbols::Linker;
use crate::Denormals;

/// What to make of the libraries.
#[derive(Clone, Copy, Debug)]
pub struct LinkOptions<'a> {
    /// The stage and the shader model of the result. The libraries decide on 16-bit types.
    pub dialect: Dialect,
    /// The entry point, for a stage.
    pub entry: &'a str,
    /// For a library, each name that it is to offer with the function's own. If empty, it offers all.
    pub exports: &'a [(String, String)],
    pub export_shaders_only: bool,
}

/// A module that is ready for the optimiser, and what its libraries have decided.
#[derive(Debug)]
pub struct Linked {
    pub module: Module,
    pub interface: Interface,
    pub dialect: Dialect,
    pub denormals: Option<Denormals>,
    /// For [`Options::linked_root_signatures`](crate::Options::linked_root_signatures).
    pub root_signatures: Vec<Option<Vec<u8>>>,
}

pub fn link(
    libraries: &[&Library],
    options: LinkOptions,
    diagnostics: &mut Diagnostics,
) -> std::result::Result<Linked, Reported> {
    raise_all(libraries, options).map_err(|fault| diagnostics.fail(fault.into_diagnostic()))
}

fn raise_all(libraries: &[&Library], options: LinkOptions) -> Result<Linked> {
    let dialect = Dialect { native_16bit: has_native_16bit(libraries, options.dialect)?, ..options.dialect };
    let (mut linker, mut pool) = (Linker::new(libraries, dialect)?, Pool::default());
    let roots = roots::choose(&linker, options)?;
    let denormals = roots::denormals(&linker, &roots)?;
    let (entries, exports) = roots::define(&mut linker, &mut pool, &roots)?;
    let root_signatures = roots::root_signatures(&linker, &roots);
    linker.check_recursion()?;
    let Linker { functions, interface, resources, .. } = linker;
    let instructions = functions.values().iter().flat_map(|function| function.insts.values());
    let used = instructions.filter_map(|inst| if let Op::Handle(id) = inst.op { Some(id) } else { None });
    resources.check_conflicts(&interface, used.collect::<std::collections::BTreeSet<_>>().into_iter())?;
    let module = Module { pool, functions, entries, exports };
    hilsa_ir::verify_module(&module)
        .map_err(|fault| Fault::Error(Code::InvalidLibrary, format!("a library is damaged: {fault}")))?;
    Ok(Linked { module, interface, dialect, denormals, root_signatures })
}

/// Libraries that have no such values do not care.
fn has_native_16bit(libraries: &[&Library], dialect: Dialect) -> Result<bool> {
    const FIRST_MODEL: u8 = 2;
    let decisive = libraries.iter().max_by_key(|library| (library.uses_16bit(), library.has_native_16bit()));
    match decisive.filter(|library| library.has_native_16bit()) {
        Some(library) if dialect.model.0 < FIRST_MODEL && library.uses_16bit() => {
            let message = format!("`{}` has 16-bit types, which need shader model 6.2 or later", library.name);
            Err(Fault::Error(Code::ShaderModel, message))
        }
        native => Ok(native.is_some() && dialect.model.0 >= FIRST_MODEL),
    }
}
