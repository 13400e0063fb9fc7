//! The two ready-made sources of files: the disk and memory.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use hilsa_syntax::{Digest, FileSystem, SourceFile};
use rustc_hash::{FxHashMap, FxHashSet};
#[cfg(windows)]
use winapi_util::file::information;

/// Files on disk. Compiles that share a `Disk` share the work of reading, decoding and lexing each.
///
/// It notices a change only in [`refresh`](Self::refresh).
#[derive(Debug, Default)]
pub struct Disk {
    files: Answers<Result<Arc<SourceFile>, io::ErrorKind>>,
    binaries: Answers<Option<Digest>>,
    listings: Answers<Vec<String>>,
    identities: RwLock<FxHashSet<OsString>>,
}

impl Disk {
    /// Whether the file at `path`, which has this `metadata`, was read under any name. No output should replace it.
    pub fn has_read(&self, path: &Path, metadata: &fs::Metadata) -> bool {
        self.identities
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .contains(identity(path, None, metadata).as_os_str())
    }

    /// The bytes of a file that need not be text, such as a compiled shader. They are not kept.
    pub fn read_bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.load(path).map(|(_, bytes)| bytes);
        self.binaries.get_or_insert_with(path, || bytes.as_ref().ok().map(Digest::of));
        bytes
    }

    /// Reads again all that has been asked for, between two builds, and returns the paths whose answers have changed.
    pub fn refresh(&self) -> Vec<PathBuf> {
        self.identities.write().unwrap_or_else(PoisonError::into_inner).clear();
        let mut changed = self.files.refresh(
            |path| self.read_source(path),
            |old, new| match (old, new) {
                (Ok(old), Ok(new)) => old.identity() == new.identity() && old.text() == new.text(),
                _ => old.as_ref().err() == new.as_ref().err(),
            },
        );
        changed.extend(self.binaries.refresh(|path| self.load(path).ok().map(|it| Digest::of(it.1)), PartialEq::eq));
        changed.extend(self.listings.refresh(names_in, PartialEq::eq));
        changed
    }

    fn read_source(&self, path: &Path) -> Result<Arc<SourceFile>, io::ErrorKind> {
        let (identity, bytes) = self.load(path).map_err(|error| error.kind())?;
        Ok(Arc::new(SourceFile::new(identity, bytes)))
    }

    fn load(&self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        let file = File::open(path).map_err(|error| match error.kind() {
            // Windows denies access to a directory, which would end the search for a header of its name.
            io::ErrorKind::PermissionDenied if path.is_dir() => io::ErrorKind::IsADirectory.into(),
            _ => error,
        })?;
        let metadata = file.metadata()?;
        let identity = identity(path, Some(&file), &metadata);
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len().try_into().unwrap_or(usize::MAX))?;
        // Through `take`, the file is not asked for its size again.
        file.take(u64::MAX).read_to_end(&mut bytes)?;
        self.identities.write().unwrap_or_else(PoisonError::into_inner).insert(identity.clone().into());
        Ok((identity, bytes))
    }
}

/// The file's number on its device, as in DXC and Clang. Resolving its path would take a system call for each part.
/// The rest is for file systems that give out a number twice.
#[cfg(unix)]
fn identity(_: &Path, _: Option<&File>, metadata: &fs::Metadata) -> PathBuf {
    use std::os::unix::fs::MetadataExt;
    format!("{:x}:{:x}:{:x}:{:x}", metadata.dev(), metadata.ino(), metadata.len(), metadata.mtime_nsec()).into()
}

#[cfg(not(unix))]
#[cfg_attr(not(windows), expect(unused_variables))]
fn identity(path: &Path, open: Option<&File>, _: &fs::Metadata) -> PathBuf {
    // As on Unix, but some network drives give every file the number 0.
    #[cfg(windows)]
    if let Ok(file) = open.map_or_else(|| File::open(path).and_then(information), information)
        && file.file_index() != 0
    {
        let (volume, written) = (file.volume_serial_number(), file.last_write_time().unwrap_or(0));
        return format!("{volume:x}-{:x}-{:x}-{written:x}", file.file_index(), file.file_size()).into();
    }
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        Ok(self.files.get_or_insert_with(path, || self.read_source(path))?)
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        self.listings.get_or_insert_with(directory, || names_in(directory))
    }
}

fn names_in(directory: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(directory)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// What is known about each path, as it is spelt.
#[derive(Debug)]
struct Answers<T>(RwLock<FxHashMap<OsString, T>>);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Clone> Answers<T> {
    /// No lock is held during `find`. If two threads race, both get the answer of the first.
    fn get_or_insert_with(&self, path: &Path, find: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str()) {
            return known.clone();
        }
        let found = find();
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_insert(found).clone()
    }

    /// An answer that `is_same` stays, with whatever has been worked out from it.
    fn refresh(&self, find: impl Fn(&Path) -> T, is_same: impl Fn(&T, &T) -> bool) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, known) in self.0.write().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            let found = find(path.as_ref());
            if !is_same(known, &found) {
                *known = found;
                changed.push(path.into());
            }
        }
        changed
    }
}

/// Files in memory. Collect it from pairs of a path and a text.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    files: BTreeMap<PathBuf, Arc<SourceFile>>,
}

impl Memory {
    /// Adds a file, or replaces one. `contents` is UTF-8, or UTF-16 with a byte-order mark.
    pub fn insert(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        let path = normalize(path.as_ref());
        self.files.insert(path.clone(), Arc::new(SourceFile::new(path, contents.into())));
    }
}

impl<P: AsRef<Path>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut memory = Self::default();
        files.into_iter().for_each(|(path, contents)| memory.insert(path, contents));
        memory
    }
}

impl FileSystem for Memory {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.files.get(&normalize(path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        let directory = normalize(directory);
        let below = self.files.keys().filter_map(|path| path.strip_prefix(&directory).ok()?.iter().next()?.to_str());
        let mut names: Vec<String> = below.map(String::from).collect();
        names.dedup();
        names
    }
}

/// Removes `.` and `name/..` from a path, without looking at any file.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}
