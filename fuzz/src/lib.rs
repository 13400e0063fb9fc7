//! What the fuzz targets share. An input is a plain source file, so any shader is a seed.

use std::path::Path;
use std::thread;

use hilsa::{FileSystem, Memory};
use hilsa_core::{Diagnostics, Dialect, LanguageVersion, Majorness, ShaderModel, Target};
use hilsa_syntax::{Options, Preprocessor};

pub const MAIN: &str = "main.hlsl";

/// Picks one of `choices` by the input's length, which leaves all its bytes to the source.
pub fn choose<T: Copy>(source: &[u8], choices: &[T]) -> T {
    choices[source.len() % choices.len()]
}

/// Gives `run` a preprocessor over `source`, and then renders every diagnostic.
pub fn with_preprocessor(source: &[u8], run: impl FnOnce(&mut Preprocessor, Dialect, &mut Diagnostics) + Send) {
    use LanguageVersion::{V202x, V2016, V2021};
    let dialect = Dialect {
        target: choose(source, &[Target::Dxil, Target::Spirv]),
        stage: None,
        model: ShaderModel::LATEST,
        version: choose(source, &[V2021, V2021, V2021, V202x, V2016]),
        native_16bit: choose(source, &[false, false, true]),
        majorness: Majorness::Column,
    };
    let work = || {
        let (files, options) = (Memory::from_iter([(MAIN, source)]), Options::default());
        let main = files.read(Path::new(MAIN)).expect("it was just added");
        let mut preprocessor = Preprocessor::new(Path::new(MAIN), main, &files, &options, dialect);
        let mut diagnostics = Diagnostics::default();
        run(&mut preprocessor, dialect, &mut diagnostics);
        for diagnostic in diagnostics.into_vec() {
            hilsa_syntax::render(&diagnostic, preprocessor.sources(), true);
        }
    };
    // As in the library, the limits on nesting assume a large stack.
    thread::scope(|scope| drop(thread::Builder::new().stack_size(256 << 20).spawn_scoped(scope, work).unwrap()));
}
