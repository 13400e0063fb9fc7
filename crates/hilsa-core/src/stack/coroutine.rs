//! Switches stacks on Unix, with a coroutine.

use std::cell::Cell;

use corosensei::stack::DefaultStack;
use corosensei::{CoroutineResult, ScopedCoroutine, Yielder};

use super::FIRST_BYTES;

thread_local! {
    /// The first stack of this thread's last compile, whose pages are mapped already.
    static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

pub fn switch<Request, T>(bytes: usize, work: impl FnOnce(&dyn Fn(Request)) -> T, mut serve: impl FnMut(Request)) -> T {
    // A host may compile while its thread ends, when the spare is gone.
    let spare = if bytes == FIRST_BYTES { SPARE.try_with(Cell::take).ok().flatten() } else { None };
    let stack = spare.map_or_else(|| DefaultStack::new(bytes), Ok);
    let mut stack = stack.unwrap_or_else(|error| panic!("cannot reserve {} MiB of stack: {error}", bytes >> 20));
    let start = |caller: &Yielder<(), Request>, ()| work(&|request| caller.suspend(request));
    let result = ScopedCoroutine::with_stack(&mut stack, start).scope(|mut coroutine| {
        loop {
            match coroutine.resume(()) {
                CoroutineResult::Yield(request) => serve(request),
                CoroutineResult::Return(result) => break result,
            }
        }
    });
    if bytes == FIRST_BYTES {
        _ = SPARE.try_with(|spare| spare.set(Some(stack)));
    }
    result
}
