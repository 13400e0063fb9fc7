//! `IDxcIncludeHandler`: the default one, and the caller's as a source of files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path};
use std::sync::{Arc, Mutex};

use hilsa::{Cache, Disk, FileSystem, Options, Output, SourceFile};
use widestring::{WideCString, WideChar};

use crate::abi::{Out, Wide};
use crate::blob::AnyBlob;
use crate::com::{Class, Guid, HResult, Interface, Lent, This, Unknown, call, lock, methods};
use crate::utils;

const LOAD_SOURCE: usize = 3;

pub struct DefaultHandler;

impl Class for DefaultHandler {
    const INTERFACES: &[Interface] = &[Interface {
        ids: &[Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c)],
        methods: methods![Self: load_source],
    }];
}

extern "system" fn load_source(_: &This<DefaultHandler>, name: Wide, out: Out<Option<Unknown>>) -> HResult {
    out.give_object(|| utils::load(&name, None))
}

/// Goes by the method itself. `QueryInterface` cannot tell, since a handler that wraps the default one may forward it.
fn is_default(handler: &Lent) -> bool {
    // SAFETY: every include handler has this slot.
    unsafe { handler.method(LOAD_SOURCE) }.1 == load_source as *const ()
}

/// An `IDxcIncludeHandler` as an argument. Without one, nothing can be included.
#[repr(transparent)]
pub struct Handler(Option<Lent>);

type Answer = io::Result<Arc<SourceFile>>;

impl Handler {
    /// Compiles `input`, and asks the handler for what it includes.
    pub fn compile(&self, options: &Options, input: SourceFile, recent: &Recent, cache: &Cache) -> Output {
        let others: &dyn FileSystem = match &self.0 {
            None => &hilsa::Memory::default(),
            // The disk itself knows more than a blob does: which names are one file, and how they are spelt.
            Some(handler) if is_default(handler) => &Disk::default(),
            Some(handler) => &Callers(handler),
        };
        cache.compile(options, &Files { input: Arc::new(input), others, recent })
    }
}

/// A handler of the caller's own.
struct Callers<'a>(&'a Lent);

impl FileSystem for Callers<'_> {
    fn read(&self, path: &Path) -> Answer {
        load(self.0, path)
    }
}

/// A path as hosts get it from DXC: with single slashes of the system's kind, and `./` first if it is relative. Hosts look
/// such names up in tables, so a `.` or `..` inside stays.
pub fn spell_like_dxc(path: &str) -> String {
    let is_slash = |letter| letter == '/' || letter == '\\';
    let rest = path.trim_start_matches(is_slash);
    let start = match (path.len() - rest.len(), rest.as_bytes()) {
        (0, [b'.'] | [b'.', b'/' | b'\\', ..] | [_, b':', ..]) => String::new(),
        // On Windows, DXC takes a path with no drive and no server for a relative one.
        (slashes, _) if slashes <= usize::from(cfg!(windows)) => format!(".{MAIN_SEPARATOR}"),
        (slashes, _) => MAIN_SEPARATOR_STR.repeat(slashes),
    };
    start + &rest.split(is_slash).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(MAIN_SEPARATOR_STR)
}

fn load(handler: &Lent, path: &Path) -> Answer {
    let (name, mut blob) = (WideCString::from_str_truncate(spell_like_dxc(&path.to_string_lossy())), None);
    // SAFETY: this is `LoadSource`, which gives an `IDxcBlob`.
    let blob = unsafe {
        let status = call!(handler, LOAD_SOURCE, (name.as_ptr() => *const WideChar, &mut blob => &mut Option<Unknown>) -> HResult);
        AnyBlob::new(blob.filter(|_| status.ok().is_ok()).ok_or(io::ErrorKind::NotFound)?)
    };
    Ok(Arc::new(blob.source(path)))
}

/// The headers of a compiler's earlier compiles. Each is asked for anew every time, but lexed only if it has changed.
#[derive(Default)]
pub struct Recent(Mutex<HashMap<OsString, Arc<SourceFile>>>);

impl Recent {
    /// Bounds the memory of a host that makes up a new name for every compile.
    const MAX_FILES: usize = 2048;

    fn reuse(&self, path: &Path, file: Arc<SourceFile>) -> Arc<SourceFile> {
        let earlier = lock(&self.0).get(path.as_os_str()).cloned();
        if let Some(earlier) = earlier.filter(|it| it.identity() == file.identity() && it.text() == file.text()) {
            return earlier;
        }
        let mut files = lock(&self.0);
        if files.len() >= Self::MAX_FILES {
            files.clear();
        }
        files.insert(path.into(), file.clone());
        file
    }
}

/// The source that the caller passed, in front of all other files.
struct Files<'a> {
    input: Arc<SourceFile>,
    others: &'a dyn FileSystem,
    recent: &'a Recent,
}

impl FileSystem for Files<'_> {
    fn read(&self, path: &Path) -> Answer {
        if hilsa::normalize(path) == self.input.identity() {
            Ok(Arc::clone(&self.input))
        } else {
            self.others.read(path).map(|file| self.recent.reuse(path, file))
        }
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        self.others.list(directory)
    }
}
