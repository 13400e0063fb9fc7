//! Links DXIL libraries into a shader, or into one library.

use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, Error, Failure, Options, Output, catch_bugs, isolated, pipeline};

/// A DXIL library that has been read, from hilsa or from DXC. It is cheap to clone, and serves any number of links.
#[derive(Clone, Debug)]
pub struct Library(Arc<hilsa_dxil::Library>);

impl Library {
    /// Reads a container that was compiled with a profile such as `lib_6_3`. Diagnostics call it `name`.
    pub fn parse(name: &str, container: &[u8]) -> Result<Self, Error> {
        let read = catch_bugs(Path::new(name), || isolated(|| hilsa_dxil::Library::parse(name, container)));
        let refuse = |error: Box<_>| (Failure::Input, vec![Diagnostic::new(*error, &Arc::default())]);
        let library = read.map_err(|bug| (Failure::Internal, bug.diagnostics)).and_then(|read| read.map_err(refuse));
        library.map(|library| Self(Arc::new(library))).map_err(|(failure, diagnostics)| Error { failure, diagnostics })
    }
}

/// Makes the shader `options.entry`, or a library, from the functions of `libraries`. All calls between them are
/// inlined, and the result is optimised as a whole.
///
/// The options that say what to make and how to bind apply. [`Options::input`] and those about source do not.
///
/// ```
/// use hilsa::{Library, Memory, Options, Target};
///
/// let files = Memory::from_iter([
///     ("shader.hlsl", "uint mode(); [shader(\"pixel\")] float4 main() : SV_Target { return mode() == 2; }"),
///     ("mode.hlsl", "export uint mode() { return 2; }"),
/// ]);
/// let mut libraries = Vec::new();
/// for name in ["shader.hlsl", "mode.hlsl"] {
///     let compiled = hilsa::compile(&Options::new(name, "lib_6_3".parse()?, Target::Dxil), &files).into_result()?;
///     libraries.push(Library::parse(name, &compiled.binary)?);
/// }
/// let shader = hilsa::link(&Options::new("", "ps_6_0".parse()?, Target::Dxil), &libraries).into_result()?;
/// assert!(shader.binary.starts_with(b"DXBC"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn link(options: &Options, libraries: &[Library]) -> Output {
    let libraries: Vec<_> = libraries.iter().map(|library| &*library.0).collect();
    catch_bugs(&options.input, || isolated(|| pipeline::link(options, &libraries))).unwrap_or_else(|bug| *bug)
}
