//! Sets glibc's allocator up for a process that is short-lived and whose memory only grows.
//!
//! Touching a fresh page for the first time costs more than filling it, and a large shader touches a thousand. One huge
//! page costs as much as twenty small ones and holds five hundred, so this takes a fifth off such a compile.

#![expect(unsafe_code, reason = "glibc's settings have no safe interface")]

use std::hint::black_box;

const HUGE_PAGE: usize = 2 << 20;
/// How far the heap grows at a time. What is never touched costs nothing.
const STEP: usize = 16 * HUGE_PAGE;

/// Must run before any thread is started. Where the system refuses a setting, all works as it would have.
pub fn prepare() {
    let settings = [(libc::M_TOP_PAD, STEP), (libc::M_MMAP_THRESHOLD, STEP), (libc::M_TRIM_THRESHOLD, 4 * STEP)];
    for (setting, bytes) in settings {
        // SAFETY: these only tune the allocator, which no other thread is using.
        unsafe { libc::mallopt(setting, bytes as libc::c_int) };
    }
    // Just small enough to come from the heap, and so far untouched.
    let mut filler = black_box(Vec::<u8>::with_capacity(STEP - HUGE_PAGE));
    let to_boundary = HUGE_PAGE - filler.as_ptr().addr() % HUGE_PAGE;
    let (start, length) = (filler.as_mut_ptr().wrapping_add(to_boundary), filler.capacity() - to_boundary);
    // SAFETY: this advice changes how our own pages are backed, and nothing of what they hold.
    unsafe { libc::madvise(start.cast(), length, libc::MADV_HUGEPAGE) };
    // With the room before the boundary taken, all that follows lies in huge pages.
    filler.shrink_to(to_boundary);
    black_box(filler.leak());
}
