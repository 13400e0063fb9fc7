//! Keeps the host's rounding mode, flush-to-zero and traps out of constant folding, and our status flags out of its own.
//!
//! Engines set all three. C's `fesetenv` does not cover flush-to-zero everywhere, so the registers are set directly.

#![allow(unsafe_code, reason = "Rust has no interface to the floating-point environment")]

/// The caller's environment, while the one that Rust assumes is in force. Dropping it restores the caller's.
///
/// The work between must be opaque to the optimiser, as a switch of stacks is, or its arithmetic could be moved outside.
pub struct SavedEnvironment(registers::State);

impl SavedEnvironment {
    pub fn enter_default() -> Self {
        Self(registers::replace(registers::DEFAULT))
    }

    /// Runs the caller's own code in this environment, and keeps what that changes.
    pub fn within(&mut self, work: impl FnOnce()) {
        registers::replace(self.0);
        work();
        self.0 = registers::replace(registers::DEFAULT);
    }
}

impl Drop for SavedEnvironment {
    fn drop(&mut self) {
        registers::replace(self.0);
    }
}

/// Rust computes with SSE alone, so the x87 unit's settings do not matter.
#[cfg(any(target_arch = "x86_64", all(target_arch = "x86", target_feature = "sse2")))]
mod registers {
    /// MXCSR.
    pub type State = u32;
    /// Every exception is masked, and all else is off.
    pub const DEFAULT: State = 0x1F80;

    pub fn replace(new: State) -> State {
        let mut old = 0;
        // SAFETY: `new` is the default, or what the register held before.
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut old, in(reg) &new, options(nostack)) };
        old
    }
}

#[cfg(any(target_arch = "aarch64", target_arch = "arm64ec"))]
mod registers {
    /// FPCR and FPSR.
    pub type State = (u64, u64);
    pub const DEFAULT: State = (0, 0);

    pub fn replace(new: State) -> State {
        let (control, status);
        // SAFETY: `new` is the default, or what the registers held before.
        unsafe {
            std::arch::asm!(
                "mrs {}, fpcr", "mrs {}, fpsr", "msr fpcr, {}", "msr fpsr, {}",
                out(reg) control, out(reg) status, in(reg) new.0, in(reg) new.1,
                options(nostack),
            );
        }
        (control, status)
    }
}

/// WebAssembly has no such settings. On other processors the host must keep the default.
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "x86", target_feature = "sse2"),
    target_arch = "aarch64",
    target_arch = "arm64ec"
)))]
mod registers {
    #[derive(Clone, Copy)]
    pub struct State;
    pub const DEFAULT: State = State;

    pub fn replace(_: State) -> State {
        State
    }
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[cfg(target_arch = "x86_64")]
    const FLUSH_TO_ZERO: registers::State = registers::DEFAULT | 1 << 15;
    #[cfg(target_arch = "aarch64")]
    const FLUSH_TO_ZERO: registers::State = (1 << 24, 0);

    #[test]
    fn the_environment_of_the_caller_holds_for_its_own_code_alone() {
        let flushes = || black_box(black_box(f32::MIN_POSITIVE) / 2.0).to_bits() == 0;
        registers::replace(FLUSH_TO_ZERO);
        let mut callers = SavedEnvironment::enter_default();
        assert!(!flushes());
        callers.within(|| assert!(flushes()));
        assert!(!flushes());
        drop(callers);
        assert!(flushes());
        registers::replace(registers::DEFAULT);
    }
}
