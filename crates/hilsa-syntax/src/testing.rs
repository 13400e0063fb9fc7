//! What the tests of this crate share: files in memory, and a way to see diagnostics.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Majorness, ShaderModel, Stage, Target};

use crate::{FileSystem, Options, Preprocessor, SourceFile, render};

pub const DIALECT: Dialect = Dialect {
    target: Target::Dxil,
    stage: Some(Stage::Compute),
    model: ShaderModel(6),
    version: LanguageVersion::V2021,
    native_16bit: false,
    majorness: Majorness::Column,
};

/// Paths and contents. The first is the main file.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            Component::CurDir => {}
            _ => resolved.push(component),
        }
    }
    resolved
}

impl FileSystem for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        let path = resolve(path);
        let (_, text) = self.0.iter().find(|file| Path::new(file.0) == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Arc::new(SourceFile::new(path, text.as_bytes().to_vec())))
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        let below = self.0.iter().filter_map(|file| Path::new(file.0).strip_prefix(resolve(directory)).ok());
        below.filter_map(|path| Some(path.iter().next()?.to_str()?.to_owned())).collect()
    }
}

impl Files<'_> {
    /// What `run` returns, followed by the first line of each diagnostic. The main file's recorded tokens must give
    /// the same as its text.
    pub fn run(
        &self,
        options: &Options,
        dialect: Dialect,
        mut run: impl FnMut(&mut Preprocessor, &mut Diagnostics) -> String,
    ) -> String {
        let path = Path::new(self.0[0].0);
        let main = self.read(path).unwrap();
        let [from_text, from_recording] = [main.clone(), main].map(|main| {
            let mut preprocessor = Preprocessor::new(path, main, self, options, dialect);
            let mut diagnostics = Diagnostics::default();
            let mut text = run(&mut preprocessor, &mut diagnostics);
            for diagnostic in diagnostics.into_vec() {
                text.extend(render(&diagnostic, preprocessor.sources(), false).split_inclusive('\n').next());
            }
            text
        });
        assert_eq!(from_text, from_recording);
        from_text
    }
}
