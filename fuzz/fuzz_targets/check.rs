//! The parser and the checker never panic, and fail only with an error.

#![no_main]

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    hilsa_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let mut input = hilsa_fuzz::Input::new(source, hilsa::Goal::Interface);
    // Without an entry point, all is checked and nothing is lowered.
    input.options.entry.clear();
    let _ = input.compile();
});
