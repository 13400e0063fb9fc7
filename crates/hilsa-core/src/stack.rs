//! More stack for the recursions whose depth only the shader decides.
//!
//! A compile starts on a stack with room for one construct that nests as deep as the parser allows. A recursion that
//! can go further, such as through templates or calls, asks for room with [`with_room`].

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

/// The size of a compile's first stack. Only the pages that are used cost memory.
pub const FIRST_BYTES: usize = 16 << 20;
/// What the deepest nesting of one construct takes, in a build that is not optimised.
pub const NESTING_BYTES: usize = 12 << 20;
/// Ample for one step of a recursion that calls no other.
pub const STEP_BYTES: usize = 256 << 10;

thread_local! {
    /// The lowest address of the stack in use. Outside a compile it is not known, and no stack grows.
    pub static LIMIT: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` with so many bytes of stack, on a new one if this has fewer left.
#[inline]
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let marker = 0_u8;
    if (&raw const marker).addr().saturating_sub(LIMIT.get()) >= bytes { work() } else { on_new_stack(bytes, work) }
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let stack = allocate(bytes.saturating_add(FIRST_BYTES));
    let outer = LIMIT.replace(stack.limit().get());
    let result = corosensei::on_stack(stack, work);
    LIMIT.set(outer);
    result
}

pub fn allocate(bytes: usize) -> DefaultStack {
    DefaultStack::new(bytes).unwrap_or_else(|error| panic!("cannot reserve {} MiB of stack: {error}", bytes >> 20))
}
