//! Files as the editor has them: its unsaved buffers over a cache of the disk.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use hilsa::{Disk, FileSystem, SourceFile};
use rustc_hash::FxHashMap;

/// The one name of a file, however it is reached. It need not exist yet.
pub fn canonical(path: &Path) -> PathBuf {
    let in_folder = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    dunce::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| hilsa::normalize(path))
}

/// Clones share their contents.
#[derive(Clone, Default)]
pub struct Files(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    buffers: FxHashMap<PathBuf, Arc<SourceFile>>,
    /// Every path that has been looked for, found or not.
    disk: FxHashMap<PathBuf, (Option<Stamp>, Option<Arc<SourceFile>>)>,
    canonical: FxHashMap<PathBuf, PathBuf>,
}

/// When a file was written, and its length.
type Stamp = (Option<SystemTime>, u64);

/// A pipe or a device has none, since reading it might never end.
fn stamp(path: &Path) -> Option<Stamp> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| (metadata.modified().ok(), metadata.len()))
}

impl Files {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, path: &Path) -> Option<Arc<SourceFile>> {
        let State { buffers, disk, canonical: names } = &mut *self.state();
        let path = names.entry(path.into()).or_insert_with(|| canonical(path));
        let load = || {
            let stamp = stamp(path);
            let bytes = stamp.and_then(|_| fs::read(&*path).ok());
            (stamp, bytes.map(|bytes| Arc::new(SourceFile::new(path.clone(), bytes))))
        };
        buffers.get(path).cloned().or_else(|| disk.entry(path.clone()).or_insert_with(load).1.clone())
    }

    /// Sets the buffer of a canonical path or closes it, and tells whether the file's text has changed by that.
    pub fn set_buffer(&self, path: &Path, text: Option<String>) -> bool {
        let old = self.get(path);
        let new = text.map(|text| Arc::new(SourceFile::new(path.into(), text.into())));
        // The same text keeps its recorded tokens.
        let new = new.map(|new| old.clone().filter(|old| old.text() == new.text()).unwrap_or(new));
        let mut state = self.state();
        state.disk.remove(path);
        match new {
            Some(file) => state.buffers.insert(path.into(), file),
            None => state.buffers.remove(path),
        };
        drop(state);
        self.get(path).as_deref().map(SourceFile::text) != old.as_deref().map(SourceFile::text)
    }

    /// Forgets what has changed on disk, and tells whether anything has.
    pub fn refresh(&self) -> bool {
        let mut state = self.state();
        let count = state.disk.len();
        state.disk.retain(|path, known| known.0 == stamp(path));
        let has_changed = state.disk.len() < count;
        if has_changed {
            state.canonical.clear();
        }
        has_changed
    }
}

/// The files as one command line sees them.
#[derive(Clone)]
pub struct View {
    pub files: Files,
    /// The working directory.
    pub directory: PathBuf,
    /// Each virtual directory, with the real one that it stands for.
    pub mappings: Arc<[(PathBuf, PathBuf)]>,
    /// Texts that are being tried out, in place of the files of their paths.
    pub trials: Vec<Arc<SourceFile>>,
}

impl View {
    /// The real paths that `path` may mean. The preprocessor has put a directory before any relative name, so a
    /// virtual directory may start at any component.
    fn meanings<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
        let mapped = self.mappings.iter().filter_map(move |(virtual_directory, real)| {
            let start = path.ancestors().find(|ancestor| ancestor.ends_with(virtual_directory))?;
            Some(real.join(path.strip_prefix(start).ok()?))
        });
        std::iter::once(self.directory.join(path)).chain(mapped)
    }
}

impl FileSystem for View {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        let file = self.meanings(path).find_map(|path| self.files.get(&path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.trials.iter().find(|trial| trial.identity() == file.identity()).cloned().unwrap_or(file))
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        self.meanings(directory).flat_map(|directory| Disk::default().list(&directory)).collect()
    }
}
