//! A damaged library is refused or linked, and never makes the linker panic.

#![no_main]

use hilsa::{Library, Options, Target};

libfuzzer_sys::fuzz_target!(|stored: &[u8]| {
    // Without a digest, no change shows as damage.
    let mut unsigned = stored.to_vec();
    unsigned.iter_mut().take(20).skip(4).for_each(|byte| *byte = 0);
    let Ok(library) = Library::parse("fuzzed", &unsigned) else { return };
    for profile in ["lib_6_8", "cs_6_6", "ps_6_0"] {
        _ = hilsa::link(&Options::new("", profile.parse().unwrap(), Target::Dxil), std::slice::from_ref(&library));
    }
});
