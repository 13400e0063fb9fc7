//! Switches stacks on Windows, with a fiber. That is the one way that the system supports on every processor.

#![expect(unsafe_code, reason = "fibers have no safe interface")]

use std::arch::asm;
use std::cell::Cell;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::{io, ptr};

use windows_sys::Win32::System::Threading::{
    ConvertFiberToThread, ConvertThreadToFiber, CreateFiberEx, DeleteFiber, IsThreadAFiber, SwitchToFiber,
};

type Fiber = *mut c_void;

pub fn switch<Request, T>(bytes: usize, work: impl FnOnce(&dyn Fn(Request)) -> T, mut serve: impl FnMut(Request)) -> T {
    let _converted = ConvertedThread::unless_fiber();
    let waiting = Cell::new(ptr::null_mut());
    // SAFETY: one side runs at a time, and the other is a live fiber that waits for it.
    let hand_over = || unsafe { SwitchToFiber(waiting.replace(current_fiber())) };
    let (request, panic_of_caller, result) = (Cell::new(None), Cell::new(None), Cell::new(None));
    let send = |new| {
        request.set(Some(new));
        hand_over();
        if let Some(panic) = panic_of_caller.take() {
            panic::resume_unwind(panic)
        }
    };
    let work = Cell::new(Some(work));
    let body: &dyn Fn() = &|| {
        result.set(work.take().map(|work| panic::catch_unwind(AssertUnwindSafe(|| work(&send)))));
        hand_over();
    };

    // SAFETY: `start` takes a pointer to such a `body`, which outlives the fiber.
    let fiber = unsafe { CreateFiberEx(0, bytes, 0, Some(start), (&raw const body).cast()) };
    assert!(!fiber.is_null(), "cannot reserve {} MiB of stack: {}", bytes >> 20, io::Error::last_os_error());
    waiting.set(fiber);
    hand_over();
    while let Some(request) = request.take() {
        // A panic goes through the fiber, so that what lies on its stack is dropped.
        panic_of_caller.set(panic::catch_unwind(AssertUnwindSafe(|| serve(request))).err());
        hand_over();
    }
    // SAFETY: the fiber has handed over for the last time, and owns nothing.
    unsafe { DeleteFiber(fiber) };
    result.take().expect("a fiber that makes no request has ended").unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Never returns, which would end the thread.
unsafe extern "system" fn start(body: *mut c_void) {
    // SAFETY: `switch` passes this type.
    unsafe { (*body.cast::<&dyn Fn()>())() }
}

/// Only a fiber can switch to another. A thread that was none is left as none.
struct ConvertedThread;

impl ConvertedThread {
    fn unless_fiber() -> Option<Self> {
        // SAFETY: this only reads the thread's flags.
        (unsafe { IsThreadAFiber() } == 0).then(|| {
            // SAFETY: the thread is no fiber yet.
            let fiber = unsafe { ConvertThreadToFiber(ptr::null()) };
            assert!(!fiber.is_null(), "cannot make a fiber: {}", io::Error::last_os_error());
            Self
        })
    }
}

impl Drop for ConvertedThread {
    fn drop(&mut self) {
        // SAFETY: the fiber that the thread became is running, and no other of ours is left.
        unsafe { ConvertFiberToThread() };
    }
}

/// `GetCurrentFiber`, which no library exports: it reads `FiberData` from the thread's information block.
fn current_fiber() -> Fiber {
    let fiber;
    // SAFETY: every thread has this block, at the place that the processor's ABI gives it.
    unsafe {
        #[cfg(target_arch = "x86")]
        asm!("mov {}, fs:[0x10]", out(reg) fiber, options(nostack, preserves_flags, readonly));
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, gs:[0x20]", out(reg) fiber, options(nostack, preserves_flags, readonly));
        #[cfg(any(target_arch = "aarch64", target_arch = "arm64ec"))]
        asm!("ldr {}, [x18, #0x20]", out(reg) fiber, options(nostack, preserves_flags, readonly));
    }
    fiber
}
