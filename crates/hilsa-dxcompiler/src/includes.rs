//! `IDxcIncludeHandler`: the default one, and the caller's as a source of files.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use hilsa::{Disk, FileSystem, Options, Output, SourceFile};
use widestring::{WideCString, WideChar};

use crate::abi::{Out, Wide};
use crate::blob::AnyBlob;
use crate::com::{Class, Guid, HResult, Interface, Lent, This, Unknown, call, methods};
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
    pub fn compile(&self, options: &Options, input: SourceFile, recent: &Recent) -> Output {
        let others: &dyn FileSystem = match &self.0 {
            None => &hilsa::Memory::default(),
            // The disk itself knows more than a blob does: which names are one file, and how they are spelt.
            Some(handler) if is_default(handler) => &Disk::default(),
            Some(handler) => &Callers(handler),
        };
        hilsa::compile(options, &Files { input: Arc::new(input), others, recent })
    }
}

/// A handler of the caller's own.
struct Callers<'a>(&'a Lent);

impl FileSystem for Callers<'_> {
    fn read(&self, path: &Path) -> Answer {
        load(self.0, path)
    }
}

fn load(handler: &Lent, path: &Path) -> Answer {
    // DXC's handlers are used to relative names that start with `./`.
    let start = path.is_relative().then_some(Component::CurDir);
    let spelt: PathBuf = start.into_iter().chain(path.components().filter(|part| *part != Component::CurDir)).collect();
    let (name, mut blob) = (WideCString::from_os_str_truncate(spelt), None);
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
        let files = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = files().get(path.as_os_str()).cloned();
        if let Some(earlier) = earlier.filter(|it| it.identity() == file.identity() && it.text() == file.text()) {
            return earlier;
        }
        let mut files = files();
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
