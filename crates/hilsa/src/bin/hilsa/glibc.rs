//! Starts the command on glibc, for a process that is short-lived and whose memory only grows.

#![expect(unsafe_code, reason = "glibc's settings have no safe interface")]

use std::ffi::{c_char, c_int};
use std::hint::black_box;
use std::panic;
use std::sync::LazyLock;

use hilsa::command_line::InputKind;
use hilsa::{CommandLine, Disk, FileSystem};

const HUGE_PAGE: usize = 2 << 20;
/// How far the heap grows at a time. What is never touched costs nothing.
const STEP: usize = 16 * HUGE_PAGE;
/// glibc reserves 64 MiB for each thread's heap. Under `ulimit -v` threads share heaps, so that most is left for use.
const SPACE_FOR_A_HEAP: usize = 256 << 20;
/// A stack, and the memory of a large shader.
const SPACE_FOR_A_THREAD: usize = 96 << 20;

/// Rust's own start-up parses `/proc/self/maps` to guard the main stack, which takes a twentieth of a small compile.
/// No compile runs on that stack. What else it does is done here.
#[unsafe(no_mangle)]
extern "C" fn main(_: c_int, _: *const *const c_char) -> c_int {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: no other thread exists yet. A closed pipe or too large a file is now an error, and not the end.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    for stream in [libc::STDIN_FILENO, libc::STDOUT_FILENO, libc::STDERR_FILENO] {
        // SAFETY: a closed stream gets the lowest free number, so that no output file takes it for its own.
        unsafe {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    tune_heap();
    panic::catch_unwind(crate::status).unwrap_or(crate::INTERNAL_ERROR).into()
}

/// What `ulimit -v` allows.
static ADDRESS_SPACE: LazyLock<usize> = LazyLock::new(|| {
    let mut space = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: this only fills in `space`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut space) };
    space.rlim_cur.try_into().unwrap_or(usize::MAX)
});

/// How many compiles fit in the address space at once.
pub fn max_threads() -> usize {
    (*ADDRESS_SPACE / SPACE_FOR_A_THREAD).max(1)
}

fn tune_heap() {
    let space = *ADDRESS_SPACE;
    // SAFETY: these only tune the allocator, which no other thread is using.
    let set = |setting, value: usize| _ = unsafe { libc::mallopt(setting, value.try_into().unwrap_or(c_int::MAX)) };
    let heaps = space / SPACE_FOR_A_HEAP;
    if space != usize::MAX {
        set(libc::M_ARENA_MAX, heaps.max(1));
    }
    if heaps > 0 {
        set(libc::M_TOP_PAD, STEP);
        set(libc::M_MMAP_THRESHOLD, STEP);
        set(libc::M_TRIM_THRESHOLD, 4 * STEP);
    }
}

/// Asks for huge pages in the heap of a lone compile. If the system refuses, all works as it would have.
///
/// Touching a fresh page for the first time costs more than filling it, and a large shader touches a thousand. One huge
/// page costs as much as sixty small ones and holds five hundred, so this takes a fifth off such a compile. A short
/// source without headers touches about thirty. A batch's threads use their memory many times over, and gain nothing.
pub fn use_huge_pages_for(command: &CommandLine, disk: &Disk) {
    const SHORT_SOURCE_BYTES: usize = 4 << 10;
    let is_short = |text: &str| text.len() <= SHORT_SOURCE_BYTES && !text.contains("include");
    let source = (command.input_kind == InputKind::Source).then(|| disk.read(&command.options.input));
    if matches!(source, Some(Ok(file)) if is_short(file.text())) || *ADDRESS_SPACE < SPACE_FOR_A_HEAP {
        return;
    }
    // Just small enough to come from the heap, and so far untouched.
    let mut filler = Vec::<u8>::new();
    if black_box(&mut filler).try_reserve_exact(STEP - HUGE_PAGE).is_err() {
        return;
    }
    let to_boundary = HUGE_PAGE - filler.as_ptr().addr() % HUGE_PAGE;
    let (start, length) = (filler.as_mut_ptr().wrapping_add(to_boundary), filler.capacity() - to_boundary);
    // SAFETY: this advice changes how our own pages are backed, and nothing of what they hold.
    unsafe { libc::madvise(start.cast(), length, libc::MADV_HUGEPAGE) };
    // With the room before the boundary taken, all that follows lies in huge pages.
    filler.shrink_to(to_boundary);
    black_box(filler.leak());
}
