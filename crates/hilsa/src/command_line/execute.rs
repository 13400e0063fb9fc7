//! Does what a command line asks, up to the point where files would be written.

use std::io;
use std::path::{Path, PathBuf};

use hilsa_syntax::FileSystem;

use super::{CommandLine, InputKind};
use crate::binary::{self, BinaryError, Edits};
use crate::cache::Printer;
use crate::reflect::Reflection;
use crate::{Artifacts, Cache, Diagnostic, Failure, Goal, Library, Output};

/// Gives the bytes of a file that is not text.
pub type ReadBinary<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// The same, with an error that names the file.
type Read<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, String>;

impl CommandLine {
    /// Compiles, links or opens the input, and edits the container. [`products`](Self::products) makes files of the result.
    pub fn execute(&self, sources: &dyn FileSystem, read_binary: ReadBinary) -> Output {
        self.execute_with(|| crate::compile(&self.options, sources), read_binary)
    }

    /// The same through a cache. The artifacts have no reflection, but serve for this command line's products.
    pub fn execute_cached(&self, cache: &Cache, sources: &dyn FileSystem, read_binary: ReadBinary) -> Output {
        let products = || self.outputs.iter().map(|output| output.0);
        let print = |reflection: &Reflection| products().map(|product| self.print(product, reflection)).collect();
        let settings = || format!("{:?}{:?}", Vec::from_iter(products()), self.host);
        let printer =
            (self.options.reflect || self.options.listing).then(|| Printer { settings: settings(), print: &print });
        self.execute_with(|| cache.compile_and_print(&self.options, sources, printer), read_binary)
    }

    fn execute_with(&self, compile: impl FnOnce() -> Output, read_binary: ReadBinary) -> Output {
        let read =
            |path: &Path| read_binary(path).map_err(|error| format!("cannot read `{}`: {error}", path.display()));
        let output = match self.input_kind {
            _ if self.options.input.as_os_str().is_empty() => Err("no input file; `--help` shows the usage".into()),
            InputKind::Source => Ok(compile()),
            InputKind::Binary => read(&self.options.input).and_then(|bytes| self.open(&bytes)),
            InputKind::Libraries => self.link(&read),
        };
        let mut output =
            output.unwrap_or_else(|message| Output::failed(Failure::Input, vec![Diagnostic::error(message)]));
        output.dependencies.extend(self.binary_inputs().map(|path| path.display().to_string()));
        if self.options.goal == Goal::Binary
            && let Ok(artifacts) = &mut output.result
            && let Err(message) = self.edit(artifacts, &read)
        {
            output.diagnostics.push(Diagnostic::error(message));
            output.result = Err(Failure::Input);
        }
        output
    }

    /// The files that are read as bytes, not as source.
    pub fn binary_inputs(&self) -> impl Iterator<Item = &Path> {
        let files = &self.container;
        let input = (self.input_kind == InputKind::Binary).then_some(&self.options.input);
        let parts = [&files.root_signature, &files.private_data, &files.root_signature_to_verify];
        self.libraries().chain(input.into_iter().chain(parts.into_iter().flatten()).map(PathBuf::as_path))
    }

    fn libraries(&self) -> impl Iterator<Item = &Path> {
        let list = self.options.input.to_str().filter(|_| self.input_kind == InputKind::Libraries);
        list.unwrap_or_default().split(';').filter(|name| !name.is_empty()).map(Path::new)
    }

    fn link(&self, read: Read) -> Result<Output, String> {
        let mut libraries = Vec::new();
        for path in self.libraries() {
            match Library::parse(&path.to_string_lossy(), &read(path)?) {
                Ok(library) => libraries.push(library),
                Err(error) => return Ok(Output::failed(error.failure, error.diagnostics)),
            }
        }
        Ok(crate::link(&self.options, &libraries))
    }

    fn open(&self, bytes: &[u8]) -> Result<Output, String> {
        let artifacts = binary::open(bytes, false).map_err(|error| self.blame(error))?;
        let artifacts = Artifacts { private_data: binary::private_data(bytes).ok().map(Vec::from), ..artifacts };
        Ok(Output::new(Ok(artifacts), Vec::new()))
    }

    /// The parts that go to files of their own are taken before any is stripped.
    fn edit(&self, artifacts: &mut Artifacts, read: Read) -> Result<(), String> {
        let (files, dxil, blame) = (&self.container, &self.options.dxil, |error| self.blame(error));
        let read = |path: &Option<PathBuf>| path.as_deref().map(read).transpose();
        // A compile or a link has left these out already.
        let is_stored = self.input_kind == InputKind::Binary;
        let edits = Edits {
            root_signature: read(&files.root_signature)?,
            private_data: read(&files.private_data)?,
            strip_debug: is_stored && dxil.embed_debug == Some(false),
            strip_reflection: is_stored && dxil.strip_reflection,
            strip_root_signature: is_stored && dxil.strip_root_signature,
            strip_private: is_stored && files.strip_private,
        };
        if edits != Edits::default() {
            artifacts.binary = edits.apply(&artifacts.binary).map_err(blame)?;
        }
        if edits.root_signature.is_some() {
            artifacts.root_signature = binary::open(&artifacts.binary, false).map_err(blame)?.root_signature;
        }
        if let Some(root_signature) = read(&files.root_signature_to_verify)? {
            binary::verify_root_signature(&artifacts.binary, &root_signature).map_err(blame)?;
        }
        artifacts.private_data = edits.private_data.or(artifacts.private_data.take());
        if is_stored && self.options.listing {
            artifacts.listing = Some(binary::disassemble(&artifacts.binary).map_err(blame)?);
        }
        Ok(())
    }

    /// Names the files of which one is at fault.
    fn blame(&self, error: BinaryError) -> String {
        let signatures = [&self.container.root_signature, &self.container.root_signature_to_verify];
        let others = signatures.into_iter().flatten().map(|path| format!(" with `{}`", path.display()));
        format!("`{}`{}: {error}", self.options.input.display(), String::from_iter(others))
    }
}
