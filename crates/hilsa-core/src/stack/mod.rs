//! Stacks of the compiler's own, and more of them for the recursions whose depth only the shader decides.
//!
//! A compile starts on a stack with room for one construct that nests as deep as the parser allows. A recursion that
//! can go further, such as through templates or calls, asks for room with [`with_room`].

#[cfg_attr(unix, path = "coroutine.rs")]
#[cfg_attr(windows, path = "fiber.rs")]
#[cfg_attr(not(any(unix, windows)), path = "in_place.rs")]
mod system;

use std::cell::Cell;
use std::convert::Infallible;

/// The size of a compile's first stack. Only the pages that are used cost memory.
pub const FIRST_BYTES: usize = 16 << 20;
/// What the deepest nesting of one construct takes, in a build that is not optimised.
pub const NESTING_BYTES: usize = 12 << 20;
/// Ample for one step of a recursion that calls no other.
pub const STEP_BYTES: usize = 256 << 10;

thread_local! {
    /// The lowest address of the stack in use. Outside a compile it is not known, and no stack grows.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` with so many bytes of stack, on a new one if this has fewer left.
#[inline]
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if room_above(LIMIT.get()) >= bytes { work() } else { with_more_room(bytes, work) }
}

#[cold]
#[inline(never)]
fn with_more_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    switch(bytes.saturating_add(FIRST_BYTES), |_| work(), |never: Infallible| match never {})
}

/// Runs `work` on a stack of this size. Each request that it sends goes to `serve`, which runs on the caller's stack.
pub fn switch<Request, T>(bytes: usize, work: impl FnOnce(&dyn Fn(Request)) -> T, serve: impl FnMut(Request)) -> T {
    let start = |send: &dyn Fn(Request)| {
        LIMIT.set(room_above(bytes));
        // A host with fibers may run parts of other compiles on this thread before it answers.
        work(&|request| keeping_limit(|| send(request)))
    };
    keeping_limit(|| system::switch(bytes, start, serve))
}

fn keeping_limit<T>(work: impl FnOnce() -> T) -> T {
    let limit = LIMIT.get();
    let result = work();
    LIMIT.set(limit);
    result
}

/// How far the current frame is above `address`.
#[inline]
fn room_above(address: usize) -> usize {
    let marker = 0_u8;
    (&raw const marker).addr().saturating_sub(address)
}

#[cfg(test)]
mod tests {
    use std::panic::{self, AssertUnwindSafe};
    use std::rc::Rc;

    use super::*;

    #[test]
    fn requests_from_a_grown_stack_are_served_on_the_callers() {
        let (home, mut served) = (room_above(0), Vec::new());
        let work = |send: &dyn Fn(u32)| {
            send(1);
            with_room(2 * FIRST_BYTES, || [2, 3].map(send));
            send(4);
            room_above(0).abs_diff(home) > STEP_BYTES
        };
        let serve = |request| served.push((request, room_above(0).abs_diff(home) < STEP_BYTES));
        assert!(switch(FIRST_BYTES, work, serve));
        assert_eq!(served, [1, 2, 3, 4].map(|request| (request, true)));
    }

    #[test]
    fn a_panic_on_either_side_unwinds_every_stack() {
        for is_in_work in [true, false] {
            let owner = Rc::new(());
            let work = |send: &dyn Fn(())| {
                let _outer = Rc::clone(&owner);
                with_room(2 * FIRST_BYTES, || {
                    let _inner = Rc::clone(&owner);
                    if is_in_work { panic!("planted") } else { send(()) }
                });
            };
            let panic = panic::catch_unwind(AssertUnwindSafe(|| switch(FIRST_BYTES, work, |()| panic!("planted"))));
            assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"planted"));
            assert_eq!(Rc::strong_count(&owner), 1);
        }
    }
}
