//! Source files, and the map from spans to places in them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hilsa_core::Span;

/// Where included files come from.
pub trait FileSystem {
    /// The file at exactly `path`. Any error but [`io::ErrorKind::PermissionDenied`] lets the search go on.
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>>;

    /// The names in a directory, for includes that are written in the wrong letter case.
    fn list(&self, _directory: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The decoded text of a file. Compiles on any number of threads may share it.
#[derive(Debug)]
pub struct SourceFile {
    identity: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// `identity` is the same however the file is reached, such as its canonical path; `#pragma once` goes by it.
    pub fn new(identity: PathBuf, bytes: Vec<u8>) -> Self {
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        Self { identity, text, line_starts: OnceLock::new() }
    }

    pub fn identity(&self) -> &Path {
        &self.identity
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds `offset`, from 0, and where it starts.
    fn line_of(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset) - 1;
        (line as u32, starts[line])
    }
}

/// A place as people name it, after `#line`. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
struct Entry {
    start: u32,
    name: String,
    file: Arc<SourceFile>,
}

/// All files of one compile, laid end to end so that a [`Span`] is two numbers.
#[derive(Debug, Default)]
pub struct SourceMap {
    entries: Vec<Entry>,
}

impl SourceMap {
    /// Where `span` starts; `None` for [`Span::NONE`].
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let entry = &self.entries[self.entries.partition_point(|entry| entry.start <= span.start).checked_sub(1)?];
        let offset = span.start - entry.start;
        let (line, line_start) = entry.file.line_of(offset);
        Some(Location { file: &entry.name, line: line + 1, column: offset - line_start + 1 })
    }

    /// Each file that was read, once, under the path by which it was first found. The main file comes first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &SourceFile)> {
        self.entries.iter().map(|entry| (entry.name.as_str(), &*entry.file))
    }
}
