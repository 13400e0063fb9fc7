//! Runs the compiler apart from its caller: on a stack of its own, and with the default floating-point environment.
//!
//! Switching stacks is far cheaper than starting a thread. Files are still read on the caller's side, since an include
//! handler may be written for a managed runtime that knows no other stack.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use corosensei::stack::{DefaultStack, Stack};
use corosensei::{CoroutineResult, ScopedCoroutine, Yielder};
use hilsa_core::stack::{self, LIMIT};
use hilsa_syntax::{FileSystem, SourceFile};

use crate::float_environment;

thread_local! {
    /// The stack of this thread's last compile, whose pages are mapped already.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub fn isolate<T>(files: &dyn FileSystem, work: impl FnOnce(&dyn FileSystem) -> T) -> T {
    // A host may compile while its thread ends, when the spare is gone.
    let mut stack = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(|| stack::allocate(stack::FIRST_BYTES));
    let outer = LIMIT.replace(stack.limit().get());
    let result = ScopedCoroutine::with_stack(&mut stack, |caller, ()| work(&Relay(caller))).scope(|mut compile| {
        loop {
            match float_environment::with_default(|| compile.resume(())) {
                CoroutineResult::Yield(request) => request(files),
                CoroutineResult::Return(result) => break result,
            }
        }
    });
    LIMIT.set(outer);
    _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    result
}

/// Something for the caller's side to do with its files.
type FileRequest = Box<dyn FnOnce(&dyn FileSystem)>;

struct Relay<'a>(&'a Yielder<(), FileRequest>);

impl Relay<'_> {
    fn ask<T: 'static>(&self, path: &Path, question: fn(&dyn FileSystem, &Path) -> T) -> T {
        let answer = Rc::new(Cell::new(None));
        let (path, place) = (path.to_owned(), Rc::clone(&answer));
        // A host with fibers may run parts of other compiles on this thread before it answers.
        let limit = LIMIT.get();
        self.0.suspend(Box::new(move |files| place.set(Some(question(files, &path)))));
        LIMIT.set(limit);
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
