//! Writes files so that a failed or interrupted run leaves each one either as it was or complete.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hilsa::command_line::Action;
use hilsa::{CommandLine, Disk};
use tempfile::TempPath;

use crate::destination::{Destination, Stream, cannot_write, folder_of};

/// Bytes for a stream, with the name by which the command line knows it.
pub type StreamOutput = (PathBuf, Stream, Vec<u8>);

/// Outputs that are ready, and have changed nothing yet. Dropping it leaves no trace of them.
#[derive(Default)]
pub struct Staging {
    /// These are not written here, so that a batch can keep them in order.
    pub streams: Vec<StreamOutput>,
    specials: Vec<(PathBuf, Vec<u8>)>,
    files: Vec<StagedFile>,
    /// Whether missing folders are made, and a file that has the right bytes is left alone.
    is_for_batch: bool,
}

/// A file that is written beside its destination, and not yet renamed.
struct StagedFile {
    name: PathBuf,
    temporary: TempPath,
    destination: PathBuf,
    replaced: Option<Metadata>,
    signature: Vec<u8>,
}

/// So many bytes at the start tell one kind of output from another, and from a source.
const SIGNATURE_BYTES: usize = 4;

impl Staging {
    /// Make takes a lone compile's output for stale unless it is newer than the sources. Nobody asks that of a batch.
    pub fn for_command(command: &CommandLine) -> Self {
        Self { is_for_batch: matches!(command.action, Action::Batch(_)), ..Self::default() }
    }

    pub fn add(&mut self, name: &Path, bytes: &[u8]) -> Result<(), String> {
        self.stage(name, bytes).map_err(|error| cannot_write(name, &error))
    }

    /// Whether each file that would be replaced starts as its replacement does, and so is an earlier build's.
    pub fn replaces_only_outputs(&self) -> bool {
        self.files.iter().filter(|file| file.replaced.is_some()).all(|file| {
            let mut start = Vec::new();
            let old = File::open(&file.destination);
            old.and_then(|old| old.take(SIGNATURE_BYTES as u64).read_to_end(&mut start)).is_ok()
                && start == file.signature
        })
    }

    /// Writes all but the streams, unless that would replace a file that was read from `disk`. Returns the files' names.
    pub fn commit(self, disk: &Disk) -> Result<Vec<PathBuf>, String> {
        let is_source = |file: &&StagedFile| file.replaced.as_ref().is_some_and(|it| disk.has_read(&file.name, it));
        if let Some(file) = self.files.iter().find(is_source) {
            return Err(cannot_write(&file.name, &io::Error::other("it is one of the source files")));
        }
        for (path, bytes) in &self.specials {
            // On Windows, the right to append to a pipe is the right to serve it.
            let special = File::options().write(true).append(cfg!(unix)).open(path);
            special.and_then(|mut special| special.write_all(bytes)).map_err(|error| cannot_write(path, &error))?;
        }
        let rename = |file: StagedFile| match replace(file.temporary, &file.destination) {
            Ok(()) => Ok(file.name),
            Err(error) => Err(cannot_write(&file.name, &error)),
        };
        self.files.into_iter().map(rename).collect()
    }

    fn stage(&mut self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        match Destination::find(name)? {
            Destination::Stream(stream) => self.streams.push((name.into(), stream, bytes.into())),
            Destination::Special { .. } => self.specials.push((name.into(), bytes.into())),
            Destination::File { path, existing: Some(existing) }
                if self.is_for_batch && holds(&path, &existing, bytes) => {}
            Destination::File { path, existing } => {
                if self.is_for_batch && existing.is_none() && !folder_of(&path).is_dir() {
                    fs::create_dir_all(folder_of(&path))?;
                }
                let temporary = write_beside(&path, existing.as_ref(), bytes)?;
                let signature = bytes[..bytes.len().min(SIGNATURE_BYTES)].into();
                self.files.push(StagedFile {
                    name: name.into(),
                    temporary,
                    destination: path,
                    replaced: existing,
                    signature,
                });
            }
        }
        Ok(())
    }
}

fn holds(path: &Path, metadata: &Metadata, bytes: &[u8]) -> bool {
    metadata.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|old| old == bytes)
}

fn write_beside(path: &Path, existing: Option<&Metadata>, bytes: &[u8]) -> io::Result<TempPath> {
    // Opened here so that it gets the usual permissions, not those of a private temporary file.
    let mut file = tempfile::Builder::new().prefix(".hilsa").make_in(folder_of(path), |path| File::create_new(path))?;
    if let Some(existing) = existing {
        // Renaming asks only for the folder's permission, and would replace a file that is protected.
        File::options().write(true).open(path)?;
        inherit_access(file.as_file(), existing);
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}

fn replace(mut temporary: TempPath, destination: &Path) -> io::Result<()> {
    // Unlike `TempPath::persist`, this takes Windows paths of over 260 characters.
    match fs::rename(&temporary, destination) {
        Ok(()) => temporary.disable_cleanup(true),
        // Windows refuses if another program has the file open, though that program may allow writes.
        Err(_) if cfg!(windows) && destination.is_file() => fs::write(destination, fs::read(&temporary)?)?,
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Only root may give a file away, and some file systems have no modes. Neither is a reason to fail.
fn inherit_access(file: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let group = Some(existing.gid());
        _ = fchown(file, Some(existing.uid()), group).or_else(|_| fchown(file, None, group));
    }
    _ = file.set_permissions(existing.permissions());
}
