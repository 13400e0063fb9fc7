//! Runs a compile on a stack that is large enough for any shader, whatever the caller's is.
//!
//! Switching stacks is far cheaper than starting a thread. Files are still read on the caller's own stack, since an
//! include handler may be written for a managed runtime that knows no other.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use corosensei::stack::DefaultStack;
use corosensei::{CoroutineResult, ScopedCoroutine, Yielder};
use hilsa_syntax::{FileSystem, SourceFile};

/// Enough for the deepest nesting that the compiler's limits allow. Only the pages that are used cost memory.
const STACK_BYTES: usize = 256 << 20;

thread_local! {
    /// The stack of this thread's last compile, whose pages are mapped already.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub fn with_room<T>(files: &dyn FileSystem, work: impl FnOnce(&dyn FileSystem) -> T) -> io::Result<T> {
    let mut stack = SPARE.take().map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)?;
    let result = ScopedCoroutine::with_stack(&mut stack, |caller, ()| work(&Relay(caller))).scope(|mut compile| {
        loop {
            match compile.resume(()) {
                CoroutineResult::Yield(errand) => errand(files),
                CoroutineResult::Return(result) => break result,
            }
        }
    });
    SPARE.set(Some(stack));
    Ok(result)
}

/// Something for the caller's side to do with its files.
type Errand = Box<dyn FnOnce(&dyn FileSystem)>;

struct Relay<'a>(&'a Yielder<(), Errand>);

impl Relay<'_> {
    fn ask<T: 'static>(&self, path: &Path, question: fn(&dyn FileSystem, &Path) -> T) -> T {
        let answer = Rc::new(Cell::new(None));
        let (path, place) = (path.to_owned(), Rc::clone(&answer));
        self.0.suspend(Box::new(move |files| place.set(Some(question(files, &path)))));
        answer.take().expect("an errand is run before the compile goes on")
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
