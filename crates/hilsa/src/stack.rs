//! Runs the compiler apart from its caller: on a stack of its own, and with the default floating-point environment.
//!
//! Switching stacks is far cheaper than starting a thread. Files are still read on the caller's side, since an include
//! handler may be written for a managed runtime that knows no other stack.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use hilsa_core::stack;
use hilsa_syntax::{FileSystem, SourceFile};

use crate::float_environment::SavedEnvironment;

pub fn isolate<T>(files: &dyn FileSystem, work: impl FnOnce(&dyn FileSystem) -> T) -> T {
    let mut callers = SavedEnvironment::enter_default();
    let serve = |request: FileRequest| callers.within(|| request(files));
    stack::switch(stack::FIRST_BYTES, |send| work(&Relay(send)), serve)
}

/// Something for the caller's side to do with its files.
type FileRequest = Box<dyn FnOnce(&dyn FileSystem)>;

struct Relay<'a>(&'a dyn Fn(FileRequest));

impl Relay<'_> {
    fn ask<T: 'static>(&self, path: &Path, question: fn(&dyn FileSystem, &Path) -> T) -> T {
        let answer = Rc::new(Cell::new(None));
        let (path, place) = (path.to_owned(), Rc::clone(&answer));
        self.0(Box::new(move |files| place.set(Some(question(files, &path)))));
        answer.take().expect("a request is answered before the compile goes on")
    }
}

impl FileSystem for Relay<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<SourceFile>> {
        self.ask(path, |files, path| files.read(path))
    }

    fn list(&self, directory: &Path) -> Vec<String> {
        self.ask(directory, |files, directory| files.list(directory))
    }
}
