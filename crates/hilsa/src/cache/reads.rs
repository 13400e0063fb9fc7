//! Everything that one compile asks of its files, with the answers.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hilsa_syntax::{FileSystem, SourceFile};
use rustc_hash::FxHashMap;

/// Asks each question once, however often the compile starts over.
pub struct Reads<'a> {
    files: &'a dyn FileSystem,
    log: RefCell<Log>,
}

#[derive(Default)]
struct Log {
    answers: Vec<(PathBuf, Answer)>,
    /// By path, and whether it was listed.
    positions: FxHashMap<(OsString, bool), usize>,
}

#[derive(Clone)]
pub enum Answer {
    File(Arc<SourceFile>),
    Error(Arc<io::Error>),
    Names(Vec<String>),
}

impl<'a> Reads<'a> {
    pub fn new(files: &'a dyn FileSystem) -> Self {
        Self { files, log: RefCell::default() }
    }

    pub fn ask(&self, path: &Path, is_listing: bool) -> Answer {
        let Log { answers, positions } = &mut *self.log.borrow_mut();
        let position = *positions.entry((path.into(), is_listing)).or_insert_with(|| {
            let answer = if is_listing {
                let mut names = self.files.list(path);
                names.sort();
                Answer::Names(names)
            } else {
                self.files.read(path).map_or_else(|error| Answer::Error(error.into()), Answer::File)
            };
            answers.push((path.into(), answer));
            answers.len() - 1
        });
        answers[position].1.clone()
    }

    /// In the order of asking.
    pub fn answers(&self) -> Vec<(PathBuf, Answer)> {
        self.log.borrow().answers.clone()
    }
}

impl FileSystem for Reads<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        match self.ask(path, false) {
            Answer::File(file) => Ok(file),
            Answer::Error(error) => Err(io::Error::new(error.kind(), error)),
            Answer::Names(_) => unreachable!("no listing was asked for"),
        }
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        match self.ask(directory, true) {
            Answer::Names(names) => names,
            Answer::File(_) | Answer::Error(_) => unreachable!("a listing was asked for"),
        }
    }
}
