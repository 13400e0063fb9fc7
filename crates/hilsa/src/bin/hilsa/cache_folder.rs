//! `--cache`: a cache's entries as files.
//!
//! Nothing is locked or renamed. An entry ends with a checksum, so one that is half written is merely a miss.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use hilsa::command_line::Caching;
use hilsa::{Cache, Storage};
use hilsa_syntax::Digest;

/// Entries are spread over subfolders by their first digit, and each of those is trimmed alone.
const SUBFOLDERS: u64 = 16;
/// What a file takes on most disks is a multiple of this.
const BLOCK_BYTES: u64 = 4096;
/// A subfolder is trimmed about this often while its share of the limit is written to it.
const TRIMS_PER_FILL: u64 = 32;
/// An entry's time says when it was last used, to within this.
const USE_GRANULARITY: Duration = Duration::from_secs(3600);

struct CacheFolder {
    path: PathBuf,
    max_subfolder_bytes: u64,
}

/// The cache that the command line names, if it names one.
pub fn open(caching: &Caching) -> Result<Option<Cache>, String> {
    let Some(path) = &caching.folder else { return Ok(None) };
    fs::create_dir_all(path).map_err(|error| format!("cannot make the cache `{}`: {error}", path.display()))?;
    let folder = CacheFolder { path: path.clone(), max_subfolder_bytes: caching.max_bytes / SUBFOLDERS };
    let build = folder.build().map_err(|error| format!("`--cache` cannot read hilsa's own program: {error}"))?;
    Ok(Some(Cache::with_storage(folder, &build.0)))
}

impl CacheFolder {
    /// The digest of this program. Reading that takes longer than a small compile, so the answer is an entry too.
    fn build(&self) -> io::Result<Digest> {
        let program = env::current_exe()?;
        let metadata = fs::metadata(&program)?;
        // A package manager may give every version the same time of writing, but cannot choose the time of change.
        #[cfg(unix)]
        let change = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let change = metadata.created().ok();
        let key = Digest::of(format!("{:?}", (&program, hilsa::VERSION, metadata.len(), metadata.modified()?, change)));
        if let Some(entry) = self.get(&key.0)
            && let (&[build, checksum], []) = entry.as_chunks()
            && key.then(Digest(build)) == Digest(checksum)
        {
            return Ok(Digest(build));
        }
        let build = Digest::of_reader(File::open(&program)?)?;
        self.put(&key.0, [build.0, key.then(build).0].concat());
        Ok(build)
    }

    fn path_of(&self, key: &[u8; 16]) -> (PathBuf, PathBuf) {
        let name = format!("{:032x}.hilsa", u128::from_be_bytes(*key));
        let subfolder = self.path.join(&name[..1]);
        (subfolder.join(name), subfolder)
    }

    /// Removes the entries that were used longest ago, until an eighth of the subfolder's share is free.
    fn trim(&self, subfolder: &Path) -> io::Result<()> {
        let files = fs::read_dir(subfolder)?.flatten().map(|file| (file.path(), file));
        let entries =
            files.filter(|(path, _)| path.extension().is_some_and(|it| it == "hilsa")).filter_map(|(path, file)| {
                let metadata = file.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK_BYTES), path))
            });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        let mut bytes = 0;
        for (_, size, path) in entries.into_iter().rev() {
            bytes += size;
            if bytes > self.max_subfolder_bytes / 8 * 7 {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Storage for CacheFolder {
    fn get(&self, key: &[u8; 16]) -> Option<Vec<u8>> {
        let (path, _) = self.path_of(key);
        let (file, mut entry) = (File::open(&path).ok()?, Vec::new());
        let metadata = file.metadata().ok()?;
        entry.try_reserve_exact(metadata.len().try_into().ok()?).ok()?;
        file.take(metadata.len()).read_to_end(&mut entry).ok()?;
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > USE_GRANULARITY) {
            _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        Some(entry)
    }

    /// A folder that is full or may not be written is still of use for reading, so no failure is reported.
    fn put(&self, key: &[u8; 16], entry: Vec<u8>) {
        let ((path, subfolder), size) = (self.path_of(key), (entry.len() as u64).next_multiple_of(BLOCK_BYTES));
        if size > self.max_subfolder_bytes {
            return;
        }
        // A new file leaves the old one whole for its readers. Also, ext4 flushes a file that is overwritten.
        let create = || File::create_new(&path);
        let file = create().or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => fs::create_dir_all(&subfolder).and_then(|()| create()),
            _ => fs::remove_file(&path).and_then(|()| create()),
        });
        _ = file.and_then(|mut file| file.write_all(&entry));
        // No process knows how much the others have written, so each draws lots, with the checksum for a die.
        let lot = entry.last_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
        if lot % (self.max_subfolder_bytes / TRIMS_PER_FILL).max(1) < size {
            _ = self.trim(&subfolder);
        }
    }
}
