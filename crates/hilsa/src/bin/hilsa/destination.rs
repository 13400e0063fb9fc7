//! Finds out what the name of an output stands for, since only a regular file may be replaced.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::AutoStream;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub enum Destination {
    Stream(Stream),
    /// A device or a named pipe, which is written in place.
    Special {
        path: PathBuf,
        is_pipe: bool,
    },
    /// A regular file or a free name, at the end of any symbolic links. So a link stays a link, to the new contents.
    File {
        path: PathBuf,
        existing: Option<Metadata>,
    },
}

/// Something that was open when the command started. Others write to it too, and share our position in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    #[cfg(unix)]
    Error,
    #[cfg(unix)]
    Descriptor(unix::Inherited),
}

impl Destination {
    pub fn find(name: &Path) -> io::Result<Self> {
        if name == Path::new("-") {
            return Ok(Self::Stream(Stream::Output));
        }
        #[cfg(windows)]
        if let Some(device) = windows::device(name) {
            return Ok(device);
        }
        let mut path = name.to_owned();
        for _ in 0..MAX_LINKS {
            let found = fs::symlink_metadata(&path);
            // On Linux a descriptor always looks like a link.
            #[cfg(unix)]
            if !(cfg!(target_os = "linux") && found.as_ref().is_ok_and(Metadata::is_file))
                && let Some(open) = unix::descriptor(&path)
            {
                return open;
            }
            match found {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok(Self::File { path, existing: None });
                }
                Err(error) => return Err(error),
                Ok(found) if found.is_symlink() => path = folder_of(&path).join(fs::read_link(&path)?),
                Ok(found) if found.is_file() => return Ok(Self::File { path, existing: Some(found) }),
                Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                #[cfg(unix)]
                Ok(found) if unix::is_pipe(&found) => return Ok(Self::Special { path, is_pipe: true }),
                Ok(_) => return Ok(Self::Special { path, is_pipe: false }),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

impl Stream {
    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Output => match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
                // The reader has all that it wants, as with `| head`.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written,
            },
            #[cfg(unix)]
            Self::Error => io::stderr().write_all(bytes),
            #[cfg(unix)]
            Self::Descriptor(descriptor) => descriptor.write(bytes),
        }
    }
}

/// Prints on the standard error. If that is gone, there is nowhere to say so, and the work goes on.
pub fn report(text: &str) {
    _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn cannot_write(name: &Path, error: &io::Error) -> String {
    if name == Path::new("-") {
        format!("cannot write to the standard output: {error}")
    } else {
        format!("cannot write `{}`: {error}", name.display())
    }
}

#[cfg(windows)]
mod windows {
    use std::path::{self, Component, Path, Prefix};

    use super::Destination;

    /// What `NUL`, `CON` or `\\.\pipe\NAME` stands for. These have no metadata, and asking for it would use up a pipe.
    pub fn device(name: &Path) -> Option<Destination> {
        // Windows itself knows which names are reserved, and makes `\\.\NUL` of one.
        let path = path::absolute(name).ok()?;
        let Component::Prefix(prefix) = path.components().next()? else { return None };
        let Prefix::DeviceNS(device) = prefix.kind() else { return None };
        let is_pipe = device.eq_ignore_ascii_case("pipe");
        // In `\\.\C:\a.cso`, the device is a drive.
        (is_pipe || path.file_name().is_none()).then_some(Destination::Special { path, is_pipe })
    }
}

#[cfg(unix)]
mod unix {
    #![expect(unsafe_code, reason = "there is no safe way from a number to a descriptor")]

    use std::fs::{self, File, Metadata};
    use std::io::{self, Write};
    use std::os::fd::{BorrowedFd, RawFd};
    use std::os::unix::fs::FileTypeExt;
    use std::path::Path;

    use super::{Destination, Stream, folder_of};

    /// A descriptor that the command was started with. Nothing closes it.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Inherited(RawFd);

    impl Inherited {
        fn new(number: RawFd) -> io::Result<Self> {
            // SAFETY: this only reads flags. All that we open ourselves has `FD_CLOEXEC`, and nothing inherited has.
            let is_inherited = unsafe { libc::fcntl(number, libc::F_GETFD) } == 0;
            if is_inherited { Ok(Self(number)) } else { Err(io::Error::from_raw_os_error(libc::EBADF)) }
        }

        pub fn write(self, bytes: &[u8]) -> io::Result<()> {
            // SAFETY: it stays open until the process ends.
            File::from(unsafe { BorrowedFd::borrow_raw(self.0) }.try_clone_to_owned()?).write_all(bytes)
        }
    }

    /// What `/dev/fd/N` or `/proc/PID/fd/N` stands for. These look like links, but the file behind one is not ours.
    pub fn descriptor(path: &Path) -> Option<io::Result<Destination>> {
        let number = path.file_name()?.to_str()?.parse().ok()?;
        let folder = fs::canonicalize(folder_of(path)).ok().filter(|folder| folder.ends_with("fd"))?;
        if !fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder) {
            return folder.starts_with("/proc").then(|| Ok(Destination::Special { path: path.into(), is_pipe: false }));
        }
        let stream = match number {
            libc::STDOUT_FILENO => Ok(Stream::Output),
            libc::STDERR_FILENO => Ok(Stream::Error),
            _ => Inherited::new(number).map(Stream::Descriptor),
        };
        Some(stream.map(Destination::Stream))
    }

    pub fn is_pipe(metadata: &Metadata) -> bool {
        metadata.file_type().is_fifo()
    }
}
