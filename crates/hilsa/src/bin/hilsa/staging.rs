//! Writes files so that a failed or interrupted run leaves each one either as it was or complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Files that are written beside their destinations, and not yet renamed. Dropping it removes them.
pub struct Staging<'a> {
    sources: &'a [String],
    files: Vec<(TempPath, PathBuf)>,
}

impl<'a> Staging<'a> {
    /// `sources` are the files that the compile read, which no output may replace.
    pub fn new(sources: &'a [String]) -> Self {
        Self { sources, files: Vec::new() }
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        self.stage(path, bytes).map_err(|error| cannot_write(path, &error))
    }

    pub fn commit(self) -> Result<(), String> {
        self.files
            .into_iter()
            .try_for_each(|(staged, path)| staged.persist(&path).map_err(|it| cannot_write(&path, &it.error)))
    }

    fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let destination = match fs::metadata(path) {
            // A device or a pipe cannot be replaced.
            Ok(existing) if !existing.is_file() => return fs::write(path, bytes),
            // A link stays a link, to the new contents.
            Ok(_) => self.refuse_source(fs::canonicalize(path)?)?,
            Err(_) => path.to_owned(),
        };
        let directory = destination.parent().unwrap_or(Path::new(""));
        // Opened here so that it gets the usual permissions, not those of a private temporary file.
        let mut file = tempfile::Builder::new().prefix(".hilsa").make_in(directory, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        self.files.push((file.into_temp_path(), destination));
        Ok(())
    }

    fn refuse_source(&self, destination: PathBuf) -> io::Result<PathBuf> {
        let namesakes =
            self.sources.iter().map(Path::new).filter(|source| source.file_name() == destination.file_name());
        if namesakes.flat_map(fs::canonicalize).any(|source| source == destination) {
            return Err(io::Error::other("it is one of the source files"));
        }
        Ok(destination)
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}
