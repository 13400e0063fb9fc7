//! Finds two names that lead to one output, whatever links lie on the way.

use std::fs;
use std::path::{self, Component, Path, PathBuf};

use hilsa::CommandLine;
use rustc_hash::FxHashMap;

use crate::destination::{Destination, folder_of};

/// Whether the system's file names do, unless a volume or folder is set up otherwise.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The files that are to be written, each with the number of the compile that writes it.
#[derive(Default)]
pub struct Claims {
    writers: FxHashMap<PathBuf, usize>,
    /// The canonical path of each folder, since a batch names the same few over and over.
    folders: FxHashMap<PathBuf, PathBuf>,
}

impl Claims {
    /// Adds the outputs of a compile. If one is taken already, returns its name and the compile that has it.
    pub fn add<'c>(&mut self, command: &'c CommandLine, compile: usize) -> Option<(&'c Path, usize)> {
        command.files().find_map(|name| {
            let path = self.resolve(name)?;
            Some((name, self.writers.insert(path, compile)?))
        })
    }

    pub fn writer_of(&mut self, name: &Path) -> Option<usize> {
        let path = self.resolve(name)?;
        self.writers.get(&path).copied()
    }

    /// `None` for a stream or a device, which takes any number of outputs, and for a name that cannot be written.
    fn resolve(&mut self, name: &Path) -> Option<PathBuf> {
        // The reader of a named pipe takes the end of the first output for the end of all.
        let (Destination::File { path, .. } | Destination::Special { path, is_pipe: true }) =
            Destination::find(name).ok()?
        else {
            return None;
        };
        let folder = self.folders.entry(folder_of(&path).into());
        let folder = folder.or_insert_with_key(|folder| canonical(folder));
        // Windows takes `a.cso.` for `a.cso`.
        let name = if cfg!(windows) { path::absolute(&path).ok()? } else { path };
        let path = folder.join(name.file_name()?);
        Some(if IGNORES_CASE { path.to_string_lossy().to_lowercase().into() } else { path })
    }
}

/// The canonical path of a folder, or what that will be once a batch has made it.
fn canonical(folder: &Path) -> PathBuf {
    fs::canonicalize(folder).unwrap_or_else(|_| match folder.components().next_back() {
        Some(last @ (Component::Normal(_) | Component::ParentDir)) => {
            hilsa::normalize(&canonical(folder_of(folder)).join(last))
        }
        _ => folder.into(),
    })
}

pub fn named_twice(name: &Path) -> String {
    format!("two outputs are named `{}`", name.display())
}
