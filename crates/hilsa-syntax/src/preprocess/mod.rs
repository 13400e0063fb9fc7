//! The preprocessor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa_core::{Diagnostics, Dialect, Span};

use crate::{FileSystem, SourceFile, SourceMap};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-D NAME=VALUE`; a bare `-D NAME` has the value `1`.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_dirs: Vec<PathBuf>,
    /// `-flegacy-macro-expansion`.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignore_line_directives: bool,
    /// The SPIR-V version that `-fspv-target-env` asks for, if it was given.
    pub spirv_version: Option<(u8, u8)>,
    /// The macro whose string is the root signature: `-rootsig-define`, or the entry of a `rootsig_1_x` profile.
    pub root_signature_macro: Option<String>,
}

/// Turns a file and those that it includes into tokens, on demand.
pub struct Preprocessor<'f> {
    _files: &'f dyn FileSystem,
    sources: SourceMap,
}

impl<'f> Preprocessor<'f> {
    pub fn new(_path: &Path, _main: Arc<SourceFile>, files: &'f dyn FileSystem, _: &'f Options, _: Dialect) -> Self {
        Self { _files: files, sources: SourceMap::default() }
    }

    /// Runs to the end and returns the text that `-P` writes.
    pub fn print(&mut self, _: &mut Diagnostics) -> String {
        String::new()
    }

    /// The string of [`Options::root_signature_macro`], once the end has been reached. Its absence has been reported.
    pub fn root_signature(&self) -> Option<(&str, Span)> {
        None
    }

    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    pub fn into_sources(self) -> SourceMap {
        self.sources
    }
}
